"""The small named rules that a dialect is made of. `fit` and `audit` share them."""

from exactree.rules.dialect import Dialect, Pass, Pruner, Workshop
from exactree.rules.rulebook import Rulebook
from exactree.rules.selection import Selection, Shortfall
from exactree.rules.stopping import Limits, Stop

__all__ = [
    "Dialect",
    "Limits",
    "Pass",
    "Pruner",
    "Rulebook",
    "Selection",
    "Shortfall",
    "Stop",
    "Workshop",
]
