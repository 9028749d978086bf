"""The collapse with which C4.5 and J48 end growth."""

from dataclasses import dataclass
from fractions import Fraction

from exactree.data import Dataset
from exactree.dialect import Dialect, Engine
from exactree.exact import Rational
from exactree.pruning.bottom_up import Comparison, Rule, choose
from exactree.pruning.estimates import ByEstimate
from exactree.tree import Branch, Tree

SLACK = Fraction(1, 1000)


@dataclass(frozen=True)
class Collapse(ByEstimate):
    """A subtree that saves no training errors becomes a leaf.  [C45-8] [J48-6]

    From the top down, a node is weighed against its subtree as that was grown.
    """

    top_down: bool = False

    def rule(self) -> Rule:
        return Rule("J48-6" if self.top_down else "C45-8", lambda weight, errors: errors, SLACK)

    def __call__(self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine) -> Tree:
        slack = SLACK + self.bias * sum(tree.nodes[0].counts)
        errors: dict[int, Rational] = {}
        useless = set()
        for index, node in reversed(list(enumerate(tree.nodes))):
            errors[index] = as_leaf = sum(node.counts) - node.counts[node.label]
            if not isinstance(node, Branch):
                continue
            below = tuple(map(errors.pop, node.children))
            action = choose(as_leaf, as_subtree := sum(below), None, slack)
            if action == "replace":
                useless.add(index)
            if action == "keep" or self.top_down:
                errors[index] = as_subtree
            if engine.observer is not None:
                place = self.clause, index, node, node.children, node.counts
                costs = below, as_leaf, as_subtree, None
                engine.observer(Comparison(*place, *costs, 0, slack, action))
        return tree.cut_at(useless)
