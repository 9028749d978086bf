"""Post-pruning: grow fully, and then trim from the bottom up."""

from exactree.dialect import Pruner
from exactree.pruning.bottom_up import Comparison, recounted
from exactree.pruning.cost_complexity import AlphaChoice, CostComplexity
from exactree.pruning.estimates import ErrorBased, Pessimistic, ReducedError, pessimistic_error
from exactree.pruning.weakest_link import PruningPath, Step, pruning_path

PRUNERS: dict[str, Pruner] = {
    "pessimistic": Pessimistic(),
    "ebp": ErrorBased(),
    "ccp": CostComplexity(),
    "reduced_error": ReducedError(),
}

__all__ = [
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
