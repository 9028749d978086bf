"""rpart's pruning by cp: one depth-first pass that approximates the weakest links."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Self

from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine, Pruner
from exactree.dialects.rpart.accounts import Account, account_for, bound_on_right, require_binary
from exactree.dialects.rpart.surrogates import known_left
from exactree.dialects.rpart.ties import Place, TiedPass
from exactree.exact import Rational
from exactree.recursion import Call, run
from exactree.tree import Branch, Node, Tree, partition


@dataclass(frozen=True, slots=True)
class Complexities:
    """The event for pruning by cp. A branch that is not listed was cut before it was weighed."""

    alpha: Rational
    of: dict[int, Rational]  # by node; a branch is kept if this is above alpha


def risk(node: Node) -> Rational:
    return sum(node.counts) - node.counts[node.label]


@dataclass(frozen=True)
class _Pass:
    tree: Tree
    alpha: Rational
    complexities: dict[int, Rational] = field(default_factory=dict)

    def visit(self, index: int, records: Records, bound: Rational) -> Call[Account]:
        """Weigh a node whose complexity cannot be above `bound`.  [RPART-7]"""
        node, alpha = self.tree.nodes[index], self.alpha
        own = risk(node)
        if not isinstance(node, Branch) or min(own, bound) <= alpha:
            return Account(alpha, own, 0)
        sides = list(zip(node.children, partition(records, node.test, node.missing), strict=True))
        left, right = sides[::-1] if known_left(node.test, records) else sides
        left_risk, right_risk = (risk(self.tree.nodes[child]) for child, _ in (left, right))
        first = yield self.visit(*left, min(own, bound) - alpha)
        second = yield self.visit(*right, bound_on_right(own, bound, first, left_risk) - alpha)
        account = account_for(own, [(second, right_risk), (first, left_risk)])
        self.complexities[index] = account.complexity
        return account if account.complexity > alpha else Account(account.complexity, own, 0)


@dataclass(frozen=True)
class ComplexityParameter(Pruner):
    """Cut each branch whose complexity is at most cp times the root's risk.  [RPART-7]

    `prune_cp` cuts further without weighing again, as R's `prune(fit, cp)` does.  [RPART-8]
    """

    cp: Rational = Fraction(1, 100)
    prune_cp: Rational | None = None

    def __call__(self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine) -> Tree:
        for node in tree.nodes:
            require_binary(node)
        whole = risk(tree.nodes[0])
        weighing = _Pass(tree, self.cp * whole)
        run(weighing.visit(0, Records.of(data), whole))
        alpha = whole * self._last_cp
        if engine.observer is not None:
            engine.observer(Complexities(alpha, weighing.complexities))
        kept = {index for index, c in weighing.complexities.items() if c > alpha}
        return tree.cut_at(set(range(tree.node_count)) - kept)

    @property
    def _last_cp(self) -> Rational:
        return self.cp if self.prune_cp is None else max(self.cp, self.prune_cp)

    def wrong_nodes(self, tree: Tree, top: Place) -> frozenset[int]:
        """None, if some way to break the ties below the tree's leaves leads to it.  [TIED-5]"""
        whole = risk(tree.nodes[0])
        weighing = TiedPass(whole * self.cp, whole * self._last_cp)
        return min(run(weighing.reports(tree.nested(), top, whole)).values(), key=len)

    def nudged(self, error: Rational) -> Self:
        further = None if self.prune_cp is None else self.prune_cp + error
        return replace(self, cp=self.cp + error, prune_cp=further)

    @property
    def clause(self) -> str:
        return "RPART-7"
