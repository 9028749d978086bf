"""Post-pruning: grow fully, and then trim from the bottom up."""

from exactree.pruning.bottom_up import Comparison, recounted
from exactree.pruning.bounds import BOUNDS
from exactree.pruning.cost_complexity import AlphaChoice, CostComplexity
from exactree.pruning.estimates import ErrorBased, Pessimistic, ReducedError, pessimistic_error
from exactree.pruning.weakest_link import PruningPath, Step, pruning_path
from exactree.rules import Pruner

PRUNERS: dict[str, Pruner] = {
    "pessimistic": Pessimistic(),
    "ebp": ErrorBased(),
    "ccp": CostComplexity(),
    "reduced_error": ReducedError(),
}

__all__ = [
    "BOUNDS",
    "PRUNERS",
    "AlphaChoice",
    "Comparison",
    "CostComplexity",
    "ErrorBased",
    "Pessimistic",
    "PruningPath",
    "ReducedError",
    "Step",
    "pessimistic_error",
    "pruning_path",
    "recounted",
]
