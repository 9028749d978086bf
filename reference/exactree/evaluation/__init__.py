"""Estimating how well a learner generalises."""

from exactree.evaluation.measures import Confusion, accuracy_interval, bootstrap_632, confusion
from exactree.evaluation.methods import METHODS, evaluate
from exactree.evaluation.summary import Evaluation

__all__ = [
    "METHODS",
    "Confusion",
    "Evaluation",
    "accuracy_interval",
    "bootstrap_632",
    "confusion",
    "evaluate",
]
