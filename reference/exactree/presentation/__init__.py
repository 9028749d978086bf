"""Trees and runs for people to read: explanations, pictures and if-then rules."""

from exactree.presentation.dot import to_dot
from exactree.presentation.if_then import to_rules
from exactree.presentation.svg import to_svg

__all__ = ["to_dot", "to_rules", "to_svg"]
