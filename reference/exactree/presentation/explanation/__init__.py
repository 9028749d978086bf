"""Worked steps, rendered from the events of a real run. Nothing here decides anything."""

from exactree.presentation.explanation import bottom_up, peers, weakest_links  # noqa: F401
from exactree.presentation.explanation.document import Explanation, explain
from exactree.presentation.explanation.record import explain_record

__all__ = ["Explanation", "explain", "explain_record"]
