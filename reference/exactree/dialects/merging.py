"""Sibling leaves of one label, merged as some learners do once the tree is grown."""

from dataclasses import dataclass, replace
from typing import Self

from exactree.data import Dataset
from exactree.dialect import Dialect, Engine
from exactree.exact import Rational
from exactree.pruning.bottom_up import Rule
from exactree.pruning.estimates import ByEstimate
from exactree.tree import Branch, Leaf, Subtree, Tree


def _merged(branch: Branch, children: list[Subtree]) -> Subtree:
    if any(child.children for child in children) or len({c.node.label for c in children}) > 1:
        return Subtree(branch, children)
    return Subtree(Leaf(children[0].node.label, branch.counts))


@dataclass(frozen=True)
class MergeLeaves(ByEstimate):
    """A branch whose children are all leaves of one label becomes that leaf.  [CONV-5]"""

    def __call__(self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine) -> Tree:
        merged = tree.fold(Subtree, _merged)
        cut = tree.cut_at({index for index, subtree in enumerate(merged) if not subtree.children})
        return replace(cut, nodes=merged[0].nodes())  # a merged leaf has its children's label

    def nudged(self, error: Rational) -> Self:
        """Labels are compared, and no sums."""
        return self

    def rule(self) -> Rule:
        """A subtree's leaves can all have its node's label just if it saves no error."""
        return Rule("CONV-5", lambda weight, errors: errors)
