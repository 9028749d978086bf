"""The clauses that one input puts to the test."""

from exactree.oracle import Subject
from exactree.testing.cases import Case
from exactree.testing.learner import Model


def clauses_reached(case: Case, model: Model, subject: Subject) -> set[str]:
    """Those whose rule was in force, and had something in the input to apply to.  [KIT-12]"""
    reached = {"KIT-4", "KIT-5", "KIT-6"}
    if model.tree is None:
        return reached | {"KIT-8"}
    rules, nodes = subject.dialect, subject.tree.nodes
    grouping = rules.nominal_split if case.nominal else None
    stated = [node.stated for node in nodes if node.stated]
    applies = {
        **dict.fromkeys(["HUNT-2", "HUNT-6", "SPLIT-10", "GAIN-4", "TWO-2"], True),
        "LOSS-9" if subject.tree.schema.is_numeric else "HUNT-5": True,
        **dict.fromkeys(["BIN-1", "BIN-2"], subject.tree.edges or rules.edges or rules.max_bins),
        "DRAW-1": any(s.offered for s in stated),
        **dict.fromkeys(["DRAW-2", "DRAW-3"], rules.max_features),
        "HUNT-3": grouping == "multiway",
        "SPLIT-1": grouping == "multiway",
        "SPLIT-2": grouping == "binary",
        "SPLIT-4": len(case.nominal) < len(case.columns),
        "SPLIT-5": grouping == "one_vs_rest",
        "SPLIT-9": grouping,
        "STOP-1": rules.max_depth is not None,
        "STOP-2": rules.min_split > 2 or rules.min_split_weight,
        "STOP-3": rules.limits_size or rules.min_leaf_share,
        "STOP-4": rules.min_impurity,
        "STOP-5": rules.min_gain or rules.min_weighted_gain,
        "STOP-6": not rules.zero_gain,
        "STOP-7": rules.max_leaves,
        "MISS-1": "missing" in case.needs,
        "AUD-3": any(
            s.rows or s.weight or s.errors or s.impurity or s.counts or s.shares for s in stated
        ),
        "AUD-4": model.predict,
        "KIT-7": model.predict,
    }
    reached |= {clause for clause, condition in applies.items() if condition}
    return reached | {pruner.clause for pruner in (rules.collapse, rules.pruning) if pruner}
