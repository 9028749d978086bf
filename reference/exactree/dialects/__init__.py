"""The named dialects, and the options that derive others from them."""

from exactree.dialects.options import OPTIONS
from exactree.dialects.registry import DIALECTS, resolve, resolve_for

__all__ = ["DIALECTS", "OPTIONS", "resolve", "resolve_for"]
