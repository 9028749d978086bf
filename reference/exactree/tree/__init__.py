"""Trees: their tests, nodes, predictions, text and JSON."""

from exactree.tree.conditions import Condition, Grouping, Hyperplane
from exactree.tree.missing import Route, Spread, Stay, Surrogate, Surrogates, ToChild
from exactree.tree.model import Tree
from exactree.tree.nodes import Branch, Leaf, Node, Stated, Subtree, flatten
from exactree.tree.normal import Normal, Projection
from exactree.tree.preprocessing import Preprocessing
from exactree.tree.routing import partition
from exactree.tree.structure import CUSTOM, Recipe, Voting

__all__ = [
    "CUSTOM",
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
    "Subtree",
    "Surrogate",
    "Surrogates",
    "ToChild",
    "Tree",
    "Voting",
    "flatten",
    "partition",
]
