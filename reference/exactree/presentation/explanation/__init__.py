"""Worked steps, rendered from the events of a real run. Nothing here decides anything."""

from exactree.presentation.explanation.record import explain_record
from exactree.presentation.explanation.whole import Explanation, explain

__all__ = ["Explanation", "explain", "explain_record"]
