"""What is put before the audit."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from exactree.data import Dataset, Label, Table
from exactree.dialect import Dialect
from exactree.oracle.findings import Finding
from exactree.tree import Tree
from exactree.tree.text import shown


class Scope(IntEnum):
    """How much of a tree can be judged. Each level includes those before it.  [AUD-7]"""

    NOTHING = 0
    COUNTS = 1  # labels and stored statistics
    LIMITS = 2  # no node is split where it must stop, and no child is too small
    THRESHOLDS = 3  # each split is the best on its own feature
    SPLITS = 4  # each split is the best of all
    ALL = 5  # each leaf had to stop


# What each level adds to the one before it.
_CHECKS = (
    "counts and labels",
    "the limits",
    "the thresholds",
    "the choice of column or normal",
    "the leaves and the pruning",
)


@dataclass(frozen=True)
class Subject:
    """A tree, the data that it was grown on (under the tree's schema), and its rules."""

    tree: Tree
    data: Dataset
    dialect: Dialect
    scope: Scope = Scope.ALL
    unchecked: tuple[str, ...] = ()  # what cannot be judged, and what would settle it
    # The model's own answers on `data`. The first tree of an ensemble holds the whole ensemble's.
    predictions: Sequence[Label] | None = field(default=None, repr=False)
    shares: Sequence[Sequence[float]] | None = field(default=None, repr=False, kw_only=True)
    waived: tuple[str, ...] = field(default=(), kw_only=True)  # what the user left out
    unpruned: Tree | None = None  # the very tree that was pruned, on the user's word
    refitted: Tree | None = None  # a guess at it, which can confirm but never refute
    member: int | None = None  # its place in an ensemble
    faults: tuple[Finding, ...] = ()  # what an importer found while reading, such as a stored NaN
    # In a booster: its round, and its class where each has a tree.
    round: tuple[int, Label | None] | None = field(default=None, kw_only=True)
    # In a forest: all the rows, of which `data` is a sample.
    population: Table | None = field(default=None, repr=False, kw_only=True)
    caveat: str = field(default="", kw_only=True)  # what a violation would have to assume

    def with_waiver(self) -> "Subject":
        """A narrow scope with no other reason is the user's own wish.  [AUD-7]"""
        if self.scope is Scope.ALL or self.unchecked or self.waived:
            return self
        return replace(self, waived=(", ".join(_CHECKS[self.scope :]),))

    def rules_in_words(self) -> tuple[str, ...]:
        """The options in force, with those that the tree's own file sets.  [AUD-10]"""
        rules, preprocessing = self.dialect, self.tree.preprocessing
        options = rules.recipe.options if rules.recipe else {}
        words = [f"{name}={shown(value)}" for name, value in options.items() if name != "edges"]
        if preprocessing.float32 and not rules.preprocessing.float32:
            words.append("values in single precision, as the tree says")
        if preprocessing.drop_blank_rows and not rules.preprocessing.drop_blank_rows:
            words.append("rows with no value left out, as the tree says")
        for j, value in preprocessing.gaps_as:
            column = self.tree.attributes[j]
            words.append(f"a gap in {column.name!r} as the value {column.values[value]!r}")
        if preprocessing.class_weight and not rules.preprocessing.class_weight:
            words.append("the tree's own class weights")
        if preprocessing.composites != rules.preprocessing.composites:
            words += [f"the tree's composite {shown(str(c))}" for c in preprocessing.composites]
        stated = (node.stated for node in self.tree.nodes if node.stated)
        if any(each.resolution and each.value is not None for each in stated):
            words.append("values to within the tree's own resolution")
        if rules.edges is not None or self.tree.edges is not None:
            words.append("the tree's own edges" if rules.edges is None else "the given edges")
        return tuple(words)
