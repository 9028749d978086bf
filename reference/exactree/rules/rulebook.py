"""A dialect's rules, applied to the nodes of one data set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from exactree.data import Records
from exactree.directions import Axes, candidate_features
from exactree.errors import DataError
from exactree.exact import Rational
from exactree.rules.dialect import Dialect
from exactree.rules.placement import grouping_for
from exactree.rules.stopping import Stop
from exactree.splits import Gap, Search, Split, Terms
from exactree.tree import Branch, Condition, Hyperplane, Normal


@dataclass(frozen=True, slots=True)
class Rulebook:
    dialect: Dialect
    terms: Terms
    total_weight: Rational

    @classmethod
    def of(cls, dialect: Dialect, root: Records) -> Rulebook:
        for attribute in root.data.table.attributes:
            is_flag = all(isinstance(value, bool) for value in attribute.values)
            if attribute.kind == "nominal" and dialect.nominal_split is None and not is_flag:
                raise DataError(
                    f"column {attribute.name!r} is nominal, which the {dialect.name} dialect does "
                    "not split; encode it as numbers, or use the cart dialect"
                )
        limits = dialect.limits
        terms = Terms(
            dialect.criterion,
            dialect.nominal_split or "binary",
            dialect.ordinal_split,
            dialect.missing.joins,
            dialect.separates,
            limits.min_leaf,
            max(limits.min_leaf_weight, limits.min_leaf_share * root.weight),
        )
        return cls(dialect, terms, root.weight)

    @property
    def is_univariate(self) -> bool:
        directions = self.dialect.directions
        return len(directions) == 1 and isinstance(directions[0], Axes)

    def stop_before_search(self, records: Records, depth: int) -> Stop | None:
        """Hunt's base cases that need no search, and then the limits on the node."""
        if not records:  # [HUNT-3], erratum E10
            return Stop.EMPTY
        if records.is_pure:  # [HUNT-2]
            return Stop.PURE
        return self.dialect.limits.before_search(records, depth, self.dialect.criterion)

    def normals(self, records: Records) -> Sequence[Normal]:
        """Stage one: every finder's normals in turn, each direction once.  [TWO-2]"""
        lists = [finder(records, self.terms) for finder in self.dialect.directions]
        if len(lists) == 1:
            return lists[0]
        unique: dict[object, Normal] = {}
        for normal in (normal for normals in lists for normal in normals):
            unique.setdefault(normal.direction if normal.axis is None else normal.axis, normal)
        return list(unique.values())

    def winners(
        self, search: Search, normals: Sequence[Normal], *, ties: bool = True
    ) -> list[Split]:
        """Stage two: the legal splits along these normals and on the other columns.  [TWO-4]"""
        features = candidate_features(normals, search.records)
        return self.dialect.selection.winners(search, features, self.terms, ties=ties)

    def best_split(self, search: Search, normals: Sequence[Normal]) -> Split | None:
        """The canonical one of the legal splits.  [TIE-3]"""
        tie_break = self.dialect.tie_break
        winners = self.winners(search, normals, ties=tie_break is not None)
        if not winners:
            return None
        is_tie = len(winners) > 1 or winners[0].any_partition
        return tie_break(winners, search.records) if tie_break and is_tie else winners[0]

    def stop_after_search(self, split: Split | None, records: Records) -> Stop | None:
        if split is None:  # [HUNT-4], erratum E11
            return Stop.NO_SPLIT
        criterion = self.dialect.criterion
        return self.dialect.limits.after_search(split, records, criterion, self.total_weight)

    def test_for(self, split: Split, records: Records) -> Condition:
        """The canonical test that makes a split.  [TIE-4]"""
        feature, shape, table = split.feature, split.shape, records.data.table
        if isinstance(shape, Gap):
            assert isinstance(feature, Normal)
            if shape.above is None:
                return Hyperplane(feature, None)
            return self.dialect.placement(feature, shape, records.data.counted)
        assert isinstance(feature, int)
        return grouping_for(feature, shape, table.attributes[feature], self.terms)

    def branch_for(self, split: Split, records: Records) -> Branch:
        """The canonical branch that makes a split, as yet without children."""
        test = self.test_for(split, records)
        route = self.dialect.missing.route(split, test, records)
        return Branch(test, route, records.majority, records.counts)
