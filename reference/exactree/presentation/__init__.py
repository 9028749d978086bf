"""Trees and runs for people to read: explanations, pictures and if-then rules."""

from exactree.presentation.explanation import Explanation, explain, explain_record
from exactree.presentation.figures import to_dot, to_svg
from exactree.tree.drawing.if_then import to_rules

__all__ = [
    "Explanation",
    "explain",
    "explain_record",
    "to_dot",
    "to_rules",
    "to_svg",
]
