"""The candidates at one node, listed again by the search's own functions, and their table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypeVar

from exactree.candidate import Feature, Split
from exactree.conventions import BestChild
from exactree.criteria import CountTable, Criterion, child_impurity, split_information
from exactree.data import Records
from exactree.dialect import Dialect, Selection
from exactree.errors import CapacityError
from exactree.exact import Exact, Rational
from exactree.fast import FastSearch
from exactree.hunt import Decision
from exactree.markup import Markup, Part, folded, maths, paragraph, quoted, say, table
from exactree.presentation.explanation import arithmetic
from exactree.splits import candidate_features, candidates, condition_for, groupings, tally
from exactree.tree import Normal, Stay
from exactree.tree.drawing.cards import MAX_LISTED_CLASSES
from exactree.tree.text import equation, outcomes, shown, shown_count, shown_counts
from exactree.two_stage import stage_two, winners

MAX_ROWS, MAX_EXACT_ROWS = 24, 8
MAX_CHILDREN = 6
MAX_WORDS = 60  # characters of a test
MAX_EQUATION = 20  # a longer normal goes by its symbol

Row = TypeVar("Row")

# What each tie-break takes. A peer's module adds its own.
TIE_BREAKS: dict[object, str] = {None: "the first [TIE-3]"}


def _identity(split: Split) -> object:
    return split.feature, split.shape, split.missing


@dataclass
class Candidates:
    """A node that got as far as the search. With `full`, nothing is left out."""

    decision: Decision
    full: bool

    @property
    def records(self) -> Records:
        return self.decision.records

    @property
    def rules(self) -> Dialect:
        return self.decision.rules

    @property
    def selection(self) -> Selection | None:
        return self.decision.rules.selection

    @cached_property
    def features(self) -> Sequence[Feature]:
        return candidate_features(self.decision.normals, self.records)

    @cached_property
    def oblique(self) -> list[Normal]:
        """Stage one's oblique normals, which are called w1, w2 and so on."""
        return [normal for normal in self.decision.normals if normal.axis is None]

    @cached_property
    def search(self) -> FastSearch:
        return FastSearch.of(self.records)

    @cached_property
    def winners(self) -> list[Split]:
        return stage_two(self.search, self.decision.normals, self.decision.rules)

    @cached_property
    def _legal(self) -> set[object]:
        return set(map(_identity, self.winners))

    def mark(self, split: Split) -> str:
        """* for the split that the run chose, and = for another that is legal."""
        if self.decision.split and _identity(split) == _identity(self.decision.split):
            return "*"
        is_covered = any(w.any_partition and w.feature == split.feature for w in self.winners)
        return "=" * (is_covered or _identity(split) in self._legal)

    def _divisions(self, feature: Feature) -> int:
        """How many ways a feature divides its values, counted no further than is of use."""
        values = tuple(tally(self.records, feature).bins)
        if isinstance(feature, Normal):
            return len(values[1:])
        attribute = self.records.data.table.attributes[feature]
        ways = groupings(attribute, tuple(map(int, values)), self.rules)
        return len(list(islice(ways, MAX_ROWS + 1)))

    def every_candidate(self) -> list[Split] | None:
        """None if there are too many to list."""
        listed: list[Split] = []
        try:
            for feature in self.features:
                if not self.full and len(listed) + self._divisions(feature) > MAX_ROWS:
                    return None
                listed += candidates(self.records, feature, self.rules)
        except CapacityError:
            return None
        return listed if self.full or len(listed) <= MAX_ROWS else None

    def best_of_each(self) -> list[Split]:
        """What the selection rule would choose if each feature were the only one."""
        bests = (winners(self.search, [f], self.rules, ties=False) for f in self.features)
        return [tied[0] for tied in bests if tied]

    def ranked(self, splits: Sequence[Split]) -> list[Split]:
        """The winners, and then the others from the best down."""
        others = [split for split in splits if not self.mark(split)]
        others.sort(key=lambda split: split.score(self.rules.criterion), reverse=True)
        return sorted(self.winners, key=self.mark) + others

    def cut(self, rows: Sequence[Row]) -> tuple[Sequence[Row], str]:
        """The rows to show, and a sentence on those left out."""
        if self.full or len(rows) <= MAX_ROWS:
            return rows, ""
        return rows[:MAX_ROWS], f"The first {MAX_ROWS} rows of {len(rows):,} are shown."

    def winner_named(self, split: Split, among: str) -> Markup:
        """The sentence that names the winner. `among` says of which splits it scores highest."""
        highest = f"the highest {arithmetic.score_name(self.rules.criterion)}{among}"
        is_open = any(winner.any_partition for winner in self.winners)
        if len(self.winners) == 1 and not is_open:
            return paragraph(say("{} (*) has {}:", self.words(split), highest))
        count = "Several" if is_open else f"{len(self.winners):,}"
        rule = TIE_BREAKS.get(self.decision.rules.tie_break, "its tie-break's choice")
        return paragraph(
            f"{count} candidates (* and =) tie for {highest}, and each of them is legal.",
            say("The canonical tree takes {}, {}:", rule, self.words(split)),
        )

    def weights(self, split: Split) -> tuple[CountTable, Rational]:
        """The true weights of a split's table, and of what it sets aside."""
        unscaled = self.records.unscaled
        return list(map(unscaled, split.table)), unscaled([split.aside])[0]

    def subject(self, feature: Feature) -> str:
        attributes = self.records.data.table.attributes
        if isinstance(feature, int):
            return shown(attributes[feature].name)
        return equation(feature, attributes)

    def symbol(self, normal: Normal) -> str:
        """w·x, written out if it is short."""
        if len(subject := self.subject(normal)) > MAX_EQUATION and normal in self.oblique:
            return f"w{self.oblique.index(normal) + 1}*x"
        return subject

    def words(self, split: Split) -> Markup:
        """The condition of the first child, or of each child if there are more than two."""
        test, attributes = (
            condition_for(split, self.records, self.decision.rules),
            self.records.data.table.attributes,
        )
        route = Stay() if split.missing is None else BestChild().route(split, test)
        sides = outcomes(test, route, attributes)
        words = sides[0]
        if isinstance(feature := split.feature, Normal):
            words = self.symbol(feature) + words.removeprefix(self.subject(feature))
        elif len(sides) > 2:
            name = self.subject(feature)
            rests = [side.removeprefix(f"{name} ").removeprefix("= ") for side in sides]
            words = f"{name}: {' / '.join(rests)}"
        is_long = not self.full and not isinstance(feature, Normal) and len(words) > MAX_WORDS
        return quoted(words[: MAX_WORDS - 3] + "..." if is_long else words)

    def children(self, split: Split) -> str:
        """Each child's class counts; or only its size, where those would not fit."""
        rows = list(map(self.records.unscaled, split.table))
        is_wide = len(rows[0]) > MAX_LISTED_CLASSES and not self.full
        cells = [shown_count(sum(row)) if is_wide else shown_counts(row) for row in rows]
        if len(cells) > MAX_CHILDREN and not self.full:
            cells[MAX_CHILDREN - 1 :] = [f"and {len(cells) - MAX_CHILDREN + 1:,} more"]
        return " ".join(cells)

    def table(self, splits: Sequence[Split], columns: dict[str, list[str]]) -> Markup:
        """A row for each split, with these further columns."""
        rows: list[list[Part]] = [
            [self.mark(split), self.words(split), self.children(split), *cells]
            for split, *cells in zip(splits, *columns.values(), strict=True)
        ]
        return table([["", "test", "children", *columns], *rows], right=range(3, 3 + len(columns)))

    def scores(self, splits: Sequence[Split], criterion: Criterion) -> Iterator[Markup]:
        """The table of scores. Exact forms that are long get a second table."""
        afters = [child_impurity(split.table, criterion.impurity) for split in splits]
        figures = {f"{arithmetic.impurity_name(criterion)} after": afters}
        figures["gain"] = [arithmetic.plain_gain(split, criterion) for split in splits]
        if criterion.is_ratio:
            parts = [arithmetic.branches(split, self.records) for split in splits]
            figures["split info"] = list(map(split_information, parts))
            figures["gain ratio"] = [split.score(criterion) for split in splits]
        is_short = all(
            arithmetic.is_short(value) for values in figures.values() for value in values
        )
        cell = arithmetic.both if is_short else arithmetic.decimal
        yield self.table(
            splits, {name: list(map(cell, values)) for name, values in figures.items()}
        )
        if not is_short:
            name = arithmetic.score_name(criterion)
            yield from self.exact_table(name, splits, figures[name].__getitem__)

    def exact_table(
        self, name: str, splits: Sequence[Split], score: Callable[[int], Exact]
    ) -> Iterator[Markup]:
        """`score` gives that of each split, by its place. Of many, only the winners' are shown."""
        is_whole = self.full or len(splits) <= MAX_EXACT_ROWS
        rows: list[list[Part]] = [
            [self.mark(split), self.words(split), maths(arithmetic.exactly(score(k)))]
            for k, split in enumerate(splits)
            if is_whole or self.mark(split)
        ]
        if rows:
            yield folded("The exact scores", table([["", "test", f"exact {name}"], *rows]))
