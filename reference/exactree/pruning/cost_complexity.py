"""The paper's CCP: cost-complexity pruning, with α given or chosen by cross-validation."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Literal, Self

from exactree.criteria import Impurity, classification_error
from exactree.data import Dataset, Records
from exactree.data.sampling import Division, k_fold
from exactree.dialect import Dialect, Engine, Pruner
from exactree.exact import Exact, Rational
from exactree.parallel import run_each
from exactree.pruning.bottom_up import errors_staying
from exactree.pruning.weakest_link import PruningPath, pruning_path
from exactree.tree import Branch, Tree
from exactree.tree.descent import records_at_nodes
from exactree.two_stage import grow

DEFAULT_FOLDS = 10


@dataclass(frozen=True, slots=True)
class AlphaChoice:
    """The event for cost-complexity pruning: the whole path, and the α that was used."""

    path: PruningPath
    alpha: Exact
    errors: tuple[Rational, ...] = ()  # the cross-validated error rate of each step, if any


def _errors_removed(tree: Tree, held_out: Records) -> tuple[Rational, dict[int, Rational]]:
    """The root's errors on held-out rows, and how many of them each branch's split removes."""

    def as_leaf(index: int, records: Records) -> Rational:
        counts = records.scaled_counts
        return records.unscaled([sum(counts) - counts[tree.nodes[index].label]])[0]

    removed: dict[int, Rational] = {}
    for (node, _, index), records, parts in records_at_nodes(tree.nested(), held_out):
        if isinstance(node, Branch) and records:
            after = sum(map(as_leaf, node.children, parts)) + errors_staying(node, records, parts)
            removed[index] = as_leaf(index, records) - after
    return as_leaf(0, held_out), removed


def fold_errors(
    shared: tuple[Dataset, Sequence[Exact], Impurity, Dialect, Engine], fold: Division
) -> list[Rational]:
    """One fold's errors at each trial α, given by its square, and last at α = ∞.  [PRUNE-13]"""
    data, squares, impurity, rules, engine = shared
    tree = grow(data.take(fold[0]), rules, engine)
    alphas = pruning_path(tree, impurity, engine.weakest_links).alphas
    at_root, removed = _errors_removed(tree, Records.of(data.take(fold[1])))
    lost_at: list[Rational] = [0] * (len(squares) + 1)
    for index, errors in removed.items():
        lost_at[bisect_left(squares, alphas[index] * alphas[index])] += errors
    return list(accumulate(lost_at, initial=at_root - sum(removed.values())))[1:]


def chosen_step(rates: Sequence[Rational], rows: int, rule: str) -> int:
    """The smallest tree at the least error, or within one standard error of it.  [PRUNE-13]"""
    least = min(rates)
    variance = Fraction(least * (1 - least), rows) if rule == "1se" else 0
    return max(step for step, rate in enumerate(rates) if (rate - least) ** 2 <= variance)


@dataclass(frozen=True)
class CostComplexity(Pruner):
    """Breiman's pruning, which charges α for each leaf."""

    alpha: Rational | None = None
    risk: Literal["errors", "impurity"] = "errors"
    cv_folds: int | None = None  # None: `default_folds`, or a fold for each row if that is fewer
    cv_rule: Literal["least", "1se"] = "least"
    default_folds: int = DEFAULT_FOLDS
    zero_prunes: bool = True  # else α = 0 leaves even the useless subtrees

    def __call__(self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine) -> Tree:
        """Keep the smallest subtree that minimises R(T) + α·|T|.  [PRUNE-11]"""
        if self.alpha == 0 and not self.zero_prunes:
            return tree
        by_errors = self.risk == "errors"
        impurity = classification_error if by_errors else rules.criterion.impurity
        path = pruning_path(tree, impurity, engine.weakest_links)
        if self.alpha is None:
            choice = self._validated(path, data, impurity, rules, engine)
        else:
            choice = AlphaChoice(path, self.alpha)
        engine.announce(choice)
        return path.at(choice.alpha)

    def _validated(
        self, path: PruningPath, data: Dataset, impurity: Impurity, rules: Dialect, engine: Engine
    ) -> AlphaChoice:
        """Try each step at the geometric mean of its α and the next.  [PRUNE-13]"""
        root = Records.of(data)
        if len(path.steps) == 1 and self.cv_folds is None:
            return AlphaChoice(path, 0)
        squares = [low.alpha * high.alpha for low, high in pairwise(path.steps)]
        count = self.cv_folds or min(self.default_folds, len(root))
        folds = list(k_fold(data, count, rules.seed))
        shared = data, squares, impurity, rules, engine.alone()
        errors = run_each(engine.executor, fold_errors, shared, folds)
        rates = tuple(Fraction(sum(step), root.weight) for step in zip(*errors, strict=True))
        best = path.steps[chosen_step(rates, len(root), self.cv_rule)]
        return AlphaChoice(path, best.alpha, rates)

    def nudged(self, error: Rational) -> Self:
        return self if self.alpha is None else replace(self, alpha=self.alpha + error)

    @property
    def clause(self) -> str:
        return "PRUNE-11"

    @property
    def draws_rows(self) -> bool:
        return self.alpha is None
