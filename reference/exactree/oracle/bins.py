"""Learners that cut a column only at the edges of its bins."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from exactree.candidate import Feature, Split
from exactree.dialect import Dialect
from exactree.errors import OptionError
from exactree.exact import Rational, largest_double
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.subject import Subject
from exactree.oracle.visit import Visit
from exactree.tree import Branch, Hyperplane, Tree
from exactree.two_stage import winners

USED = "the bins: each split competed only with the thresholds that the model itself uses"
_UNKNOWN = 'the bins, which the tree does not state; give `edges`, or waive them by edges="used"'


@dataclass(frozen=True, slots=True)
class Binned:
    """The event for a node under bins: its split's gain and the best without bins, as masses."""

    tree: Tree
    gain: float
    unbinned: float


def _thresholds(tree: Tree) -> Iterator[Hyperplane]:
    for node in tree.nodes:
        test = node.test if isinstance(node, Branch) else None
        if isinstance(test, Hyperplane) and None not in (test.normal.axis, test.threshold):
            yield test


def with_bins(subjects: Sequence[Subject]) -> Callable[[Subject], Iterator[Subject]]:
    """What gives each subject the cuts that its edges allow. A model with no threshold does not
    show whether its tests are strict, so it has two readings.  [BIN-1] [BIN-3]"""
    strictness: set[bool] = set()
    used: dict[int | None, set[float]] = {}
    is_needed = subjects[0].dialect.edges == "used" or subjects[0].dialect.max_bins
    for subject in subjects if subjects[0].dialect.cuts is None else ():
        for test in _thresholds(subject.tree):
            strictness.add(test.strict)
            if is_needed:
                used.setdefault(test.normal.axis, set()).add(test.last_passing(None))
    readings = [any(strictness)] if strictness else [False, True]
    return partial(_readings, strictness=readings, used=used)


def _readings(
    subject: Subject, strictness: list[bool], used: dict[int | None, set[float]]
) -> Iterator[Subject]:
    rules, width = subject.dialect, len(subject.tree.attributes)
    edges = subject.tree.edges if rules.edges is None else rules.edges
    if rules.cuts is not None or (edges is None and rules.max_bins is None):
        yield subject
    elif edges is None or isinstance(edges, str):
        cuts = tuple(tuple(sorted(used.get(j, ()))) for j in range(width))
        yield replace(
            subject,
            dialect=replace(rules, cuts=cuts, edges="used"),
            waived=(*subject.waived, *[USED] * (edges is not None)),
            unchecked=(*subject.unchecked, *[_UNKNOWN] * (edges is None)),
        )
    elif len(edges) != width:
        raise OptionError(f"edges has {len(edges):,} entries, for {width:,} columns")
    else:
        for strict in strictness:
            allowed = tuple(None if own is None else _cuts(own, strict) for own in edges)
            yield replace(subject, dialect=replace(rules, cuts=allowed, edges=edges))


def _cuts(edges: Sequence[Rational], strict: bool) -> tuple[float, ...]:
    return tuple(sorted({largest_double(edge, strict=strict) for edge in edges}))


def edge_findings(subject: Subject) -> Iterator[Finding]:
    """A column has fewer edges than bins, and one that varies has some.  [BIN-2]"""
    tree, data, rules = subject.tree, subject.data, subject.dialect
    for j, cuts in enumerate(rules.cuts or ()):
        attribute, most = tree.attributes[j], (rules.max_bins or math.inf) - 1
        if not attribute.is_numeric or rules.edges is None:
            continue
        count = len(_values(data.counted.columns[j])) - 1 if cuts is None else len(cuts)
        if cuts and rules.edges == tree.edges:  # the user's own may have been made for other rows
            cuts = _among(cuts, (subject.population or data.table).columns[j])
        if count > most:
            message = f"has {count:,} edges, but max_bins is {rules.max_bins:,}"
        elif cuts == () and rules.edges != "used" and _varies(data.counted.columns[j], rules):
            message = "varies, but has no edge among its values"
        else:
            continue
        yield Finding(Verdict.VIOLATES, "BIN-2", f"column {attribute.name!r} {message}", tree, 0)


def _values(column: Sequence[float]) -> list[float]:
    return sorted({x for x in column if x == x})


def _among(cuts: Sequence[float], column: Sequence[float]) -> tuple[float, ...]:
    """The cuts that leave a value on each side."""
    values = _values(column)
    return tuple(cut for cut in cuts if values and values[0] <= cut < values[-1])


def _varies(column: Sequence[float], rules: Dialect) -> bool:
    values = _values(column)
    return any(map(rules.separates or operator.lt, values, values[1:]))


def note_binning(visit: Visit, own: Split | None, features: Sequence[Feature]) -> None:
    """Announce what a node gained, and what it could have without the bins.  [BIN-4]"""
    rules = replace(visit.rules, cuts=None)

    def mass(splits: Sequence[Split]) -> float:
        scores = (rules.criterion.rough(split.table, split.aside) for split in splits)
        return max(scores, default=0) * float(rules.share(visit.records))

    best = winners(visit.search, features, rules, ties=False)[:1]
    chosen = [own] if own else winners(visit.search, features, visit.rules, ties=False)[:1]
    visit.engine.announce(Binned(visit.tree, mass(chosen), mass([*chosen, *best])))


def share_lost(nodes: Sequence[Binned]) -> float | None:
    """The share of the gain that binning lost.  [BIN-4]"""
    possible = sum(node.unbinned for node in nodes)
    return 1 - sum(node.gain for node in nodes) / possible if possible > 0 else None
