"""Rows sent down subtrees that keep changing, with each test's answers remembered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from exactree.data import Records
from exactree.dialect import Dialect
from exactree.tree import Branch, Route, Subtree
from exactree.tree.descent import descend
from exactree.tree.routing import router

Rows = set[int]


@dataclass(slots=True)
class _Answers:
    branch: Branch  # holding it keeps the id of its test from being used again
    sides: list[Rows]
    asked: Rows = field(default_factory=set)


class Router:
    """Routes sets of one root's rows."""

    def __init__(self, root: Records) -> None:
        self.root = root
        self._classes = {label: set(rows) for label, rows in root.by_class.items()}
        self._answers: dict[tuple[int, Route], _Answers] = {}

    def records(self, rows: Rows) -> Records:
        found = ((label, rows & members) for label, members in self._classes.items())
        return self.root.subset({label: sorted(some) for label, some in found if some})

    def divide(self, branch: Branch, rows: Rows) -> list[Rows]:
        """The rows of each child."""
        key = id(branch.test), branch.missing  # a test's own hash is slow
        if (answers := self._answers.get(key)) is None:
            answers = _Answers(branch, [set() for _ in range(branch.test.arity)])
            self._answers[key] = answers
        if new := rows - answers.asked:
            children, _, _ = router(branch.test, branch.missing, self.root.data.table)(sorted(new))
            for side, sent in zip(answers.sides, children, strict=True):
                side.update(sent)
            answers.asked |= new
        return [rows & side for side in answers.sides]

    def visits(self, tree: Subtree, rows: Rows) -> Iterator[tuple[Subtree, Rows, Sequence[Rows]]]:
        """The nodes down to those that no row reaches, with their rows and their children's."""
        return descend(tree, rows, lambda branch, some: self.divide(branch, some) if some else ())

    def _classified(self, subtree: Subtree, rows: Rows) -> Rows:
        """The rows that a subtree gets right: those that end at a node of their class."""
        right: Rows = set()
        for (node, _, _), reaching, parts in self.visits(subtree, rows):
            if sum(map(len, parts)) < len(reaching):
                right |= reaching.difference(*parts) & self._classes.get(node.label, set())
        return right

    def care_set(self, children: Sequence[Subtree], rows: Rows) -> Records:
        """The rows that just one of two children gets right, classed by that child.  [TSDT-3]"""
        first, second = (self._classified(child, rows) for child in children)
        sides = enumerate([first - second, second - first])
        return self.root.subset({child: sorted(some) for child, some in sides if some})

    def sent_right(self, branch: Branch, care_set: Records) -> int:
        """The scaled weight of the rows that a branch sends to the child that gets them right."""
        sent = (self.divide(branch, set(rows))[child] for child, rows in care_set.by_class.items())
        return self.root.weigh([row for rows in sent for row in rows])

    def is_large_enough(self, subtree: Subtree, rows: Rows, rules: Dialect) -> bool:
        """Whether every child that gets any of the rows gets enough.  [STOP-3]"""
        parts = [list(part) for _, _, parts in self.visits(subtree, rows) for part in parts if part]
        weights = [[self.root.weigh(part)] for part in parts]
        return rules.admits(list(map(len, parts)), weights, self.root.scale)
