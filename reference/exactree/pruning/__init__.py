"""Post-pruning: the notes' §5, and step 3 of the paper's Figure 2.

bottom_up        the pass, with subtree replacement and subtree raising
estimates        what that pass charges a leaf: the pessimistic error, EBP, held-out errors
bounds           EBP's upper limits on an error rate
cost_complexity  CCP: the subtree for one α, and the choice of α
weakest_link     CCP's sequence of subtrees
"""

from exactree.dialect import Pruner
from exactree.pruning.bottom_up import Comparison, recounted
from exactree.pruning.cost_complexity import AlphaChoice, CostComplexity
from exactree.pruning.estimates import (
    ErrorBased,
    Pessimistic,
    ReducedError,
    pessimistic_error,
    pessimistic_estimate,
)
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
    "pessimistic_estimate",
    "pruning_path",
    "recounted",
]
