"""What is wrong with a pruned tree however the ties fell: a method for each kind of pruner."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, Protocol, runtime_checkable

from exactree.errors import CapacityError
from exactree.exact import Rational
from exactree.oracle.pruned.costs import Costs, costs_of, impurity_of
from exactree.oracle.pruned.legal import LegalSplits
from exactree.oracle.pruned.raising import Raising
from exactree.oracle.pruned.ties import Place, most_leaves
from exactree.oracle.pruned.trial import Differences, Trial
from exactree.pruning import CostComplexity, pruning_path
from exactree.pruning.estimates import ByEstimate
from exactree.recursion import run
from exactree.tree import Branch, Leaf, Tree
from exactree.tree.descent import descend

_OPEN: Differences = {0: "open"}


@runtime_checkable
class TieSearchingPruner(Protocol):
    """A peer's pruner that is not local, and has a search of its own.  [TIED-5]"""

    def wrong_nodes(self, tree: Tree, top: Any) -> Iterable[int]: ...


def _wrong_leaves(trial: Trial, top: Place, costs: Costs) -> Differences:
    """A leaf is legal if some legal subtree below it prunes away.  [TIED-2]"""

    def below(branch: Branch, place: Place) -> tuple[Place, ...]:
        return () if costs.may_be_forgone(place) else place.below(branch)

    found: Differences = {}
    for (node, _, index), place, _ in descend(trial.counted.nested(), top, below):
        if isinstance(node, Leaf):
            stated = trial.tree.nodes[index].stated
            drawn = replace(place, offered=stated.offered) if stated and stated.offered else place
            try:
                found |= {} if costs.may_cut(drawn, node.label) else {index: "cut"}
            except CapacityError:
                found[index] = "open"
    return found


def _sure_gain(top: Place, most: int) -> Rational:
    """A gain so high that the budget has room for every split that gains more.  [TIED-6]"""
    gain = Fraction(16)
    while gain > 2**-20 and run(most_leaves(top, gain / 2, {})) <= most:
        gain /= 2
    return gain


def _additive(trial: Trial, top: Place, costs: Costs, error: Rational) -> Differences:
    """The tree is one that its pruner would leave alone, and has lost nothing of worth."""
    (*first, last), tree, most = trial.passes, trial.counted, trial.dialect.max_leaves
    kept = trial.after(tree, [last], error)
    if kept and costs.is_top_down and trial.dialect.missing.spreads:
        # Fractions of an error, each too small to keep a subtree, may have added up.
        kept = _OPEN if trial.for_growing.table.incomplete or trial.root.scale > 1 else kept
    if isinstance(last, ByEstimate) and last.moves_splits:
        if most or trial.dialect.edges == "used" or (kept and error <= 0):
            return kept or _OPEN
        raising = Raising(replace(last.rule(), slack=costs.slack), costs)
        return run(raising.faults(tree.nested(), top)) | kept
    if most:
        costs.least_gain = _sure_gain(top, most)
    is_only_a_bound = most or (first and trial.after(tree, first))
    return (_OPEN if is_only_a_bound else {}) | kept | _wrong_leaves(trial, top, costs)


def _any_alpha(trial: Trial, top: Place, pruner: CostComplexity, error: Rational) -> Differences:
    """An α that keeps the tree's branches is below its weakest link.  [TIED-7]"""
    links: Any = pruning_path(trial.counted, impurity_of(pruner, trial.dialect)).alphas.values()
    passes = [*trial.passes[:-1], replace(pruner, alpha=min(links, default=None)).nudged(error)]
    if trial.dialect.max_leaves or (costs := costs_of(passes, trial.root, trial.dialect)) is None:
        return _OPEN
    return _OPEN | _wrong_leaves(trial, top, costs)


def _by_pruner(trial: Trial, legal: LegalSplits, error: Rational) -> Differences:
    top, passes = (
        trial.top(legal, prefers_own=trial.moves_splits),
        trial.nudged(trial.passes, error),
    )
    with suppress(CapacityError):
        if (costs := costs_of(passes, trial.root, trial.dialect)) is not None:
            return _additive(trial, top, costs, error)
        if type(last := passes[-1]) is CostComplexity:
            return _any_alpha(trial, top, last, error)
        if isinstance(last, TieSearchingPruner) and not passes[1:] and not trial.dialect.max_leaves:
            wrong, nodes = last.wrong_nodes(trial.counted, top), trial.tree.nodes
            return {i: "kept" if isinstance(nodes[i], Branch) else "cut" for i in wrong}
    return _OPEN


def over_all_ties(trial: Trial, error: Rational) -> Differences:
    """What is wrong however the ties fell, under a pruner nudged by `error`.  [TIED-1]"""
    legal = trial.legal("small" if error else "none")
    found = _by_pruner(trial, legal, error)
    if found and legal.met_large_error:  # [AUD-11]
        lasting = _by_pruner(trial, trial.legal("all"), error)
        found = {i: kind if lasting.get(i) == kind else "open" for i, kind in found.items()}
    if trial.dialect.random_thresholds:  # only some draws were tried  [TIED-7]
        return {index: kind if kind == "kept" else "open" for index, kind in found.items()}
    return found
