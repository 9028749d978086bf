"""Trees and runs for people to read: explanations, pictures and if-then rules."""

from exactree.presentation.dot import to_dot
from exactree.presentation.explanation import Explanation, explain, explain_record
from exactree.presentation.if_then import to_rules
from exactree.presentation.notebook import report_html
from exactree.presentation.svg import to_svg

__all__ = [
    "Explanation",
    "explain",
    "explain_record",
    "report_html",
    "to_dot",
    "to_rules",
    "to_svg",
]
