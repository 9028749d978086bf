"""Trees and runs for people to read: explanations, pictures and if-then rules."""

from exactree.presentation.explanation import Explanation, explain, explain_record
from exactree.tree.drawing.dot import to_dot
from exactree.tree.drawing.if_then import to_rules
from exactree.tree.drawing.svg import to_svg

__all__ = [
    "Explanation",
    "explain",
    "explain_record",
    "to_dot",
    "to_rules",
    "to_svg",
]
