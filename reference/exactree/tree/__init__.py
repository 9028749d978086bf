"""Trees: their tests, nodes, predictions, text and JSON."""

from exactree.tree.conditions import Condition, Grouping, Hyperplane
from exactree.tree.missing import Route, Spread, Stay, Surrogate, Surrogates, ToChild
from exactree.tree.model import Recipe, Tree, Voting
from exactree.tree.nodes import Branch, Leaf, Node, Stated, flatten
from exactree.tree.normal import Normal, Projection
from exactree.tree.preprocessing import Preprocessing
from exactree.tree.routing import partition

__all__ = [
    "Branch",
    "Condition",
    "Grouping",
    "Hyperplane",
    "Leaf",
    "Node",
    "Normal",
    "Preprocessing",
    "Projection",
    "Recipe",
    "Route",
    "Spread",
    "Stated",
    "Stay",
    "Surrogate",
    "Surrogates",
    "ToChild",
    "Tree",
    "Voting",
    "flatten",
    "partition",
]
