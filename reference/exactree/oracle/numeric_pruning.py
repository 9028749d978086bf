"""The pruning of a numeric tree: by a price on each leaf, or by a least gain."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from exactree.candidate import Split, optimal
from exactree.data import Dataset
from exactree.dialect import Engine, Search
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.records import NumericRecords, numeric
from exactree.errors import CapacityError, OptionError, TreeError, UndecidedError
from exactree.exact import Exact, Rational
from exactree.oracle.decisions import stop_before_search
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.noise import TOO_WIDE, Noise
from exactree.oracle.observed import observe
from exactree.oracle.pruned.savings import LeastSaving
from exactree.oracle.pruned.ties import Place, Ties, budget_for
from exactree.oracle.subject import Scope, Subject
from exactree.oracle.walk import node_findings
from exactree.pruning import CostComplexity
from exactree.recursion import run
from exactree.splits import candidate_features
from exactree.stopping import limit_on_gain
from exactree.tree import Branch, Spread, Stay, Tree
from exactree.tree.descent import records_at_nodes
from exactree.two_stage import stage_one

Outcome = tuple[list[Finding], list[str]]

_KEPT = "this subtree should have been pruned"
_CUT = "this leaf stands for a subtree that should have been kept"
_OTHER = "pruning the unpruned tree gives another"
_UNKNOWN = "the pruning: what was cut cannot be grown again; pass the tree before it as `unpruned`"


@dataclass
class _Pruning:
    """A subtree stays if it is worth more than nothing.  [LOSS-10]

    `lean` gives each split the most (1) or the least (−1) gain that a learner could find in it.
    """

    rules: NumericDialect
    price: Rational | None  # of a leaf; None: by `min_kept_gain`
    lean: int = 0
    bonus: Rational = 0  # what is added to each split's gain

    def _at(self, records: NumericRecords) -> NumericDialect:
        return self.rules.leaning(records, self.lean) if self.lean else self.rules

    def _saving(self, split: Split, records: NumericRecords) -> Exact:
        """What one split is worth, with leaves as its children."""
        gain = split.score(self._at(records).criterion) * self.rules.share(records)
        gain += self.bonus
        if self.price is None:
            return int(gain >= self.rules.min_kept_gain)
        return gain - self.price * (1 - self.lean * 4 * len(records.data) * self.rules.precision)

    def worths(self, tree: Tree, reached: Sequence[NumericRecords]) -> list[Exact]:
        worths: list[Exact] = [0] * tree.node_count
        for index, node in reversed(list(enumerate(tree.nodes))):
            if isinstance(node, Branch):
                split = observe(node.test, node.missing, reached[index], self.rules).split
                below = sum(worths[child] for child in node.children)
                worths[index] = max(self._saving(split, reached[index]) + below, 0) if split else 0
        return worths

    def _legal(self, place: Place) -> Sequence[Split | None]:
        """The splits that a learner could make at a node; or None, if it could stop there."""
        search, records = place.search, numeric(place.records)
        rules = self._at(records)
        if stop_before_search(records, records.depth, rules):
            return [None]
        place.spend()
        features = candidate_features(stage_one(records, rules), records)
        best = optimal(search.contenders(features, rules), rules.criterion)
        if not best or limit_on_gain(best[0], records, rules):
            return [None]
        if self.lean:
            lax, least = rules.leaning(records, 1), best[0].score(rules.criterion)
            slack = 4 * float(rules.gain.error(best[0].table, records.drift))
            near = [s for by in (rules, lax) for s in search.contenders(features, by, slack=slack)]
            best = [split for split in near if split.score(lax.criterion) >= least]
        return best

    def _is_idle(self, place: Place) -> bool:
        """No subtree can save more than its node's whole loss."""
        records = numeric(place.records)
        if self.price is None or not records.loss.is_mean:
            return False
        return records.loss.mass(records.total) < self.price * records.data.total_weight

    def may_cut(self, search: Search) -> bool:
        """Whether some subtree that may grow from a node is worth nothing.  [TIED-2]"""
        records = numeric(search.records)
        ties = Ties(self.rules, budget_for(records), self._legal)
        saving = LeastSaving(
            lambda place, choice: self._saving(choice.split, numeric(place.records)), self._is_idle
        )
        return run(saving.may_cut(ties.place(search, records, records.depth, records)))

    def leaves_left(self, tree: Tree, data: Dataset) -> set[frozenset[int]]:
        """The rows of each leaf, once a tree is pruned."""
        reached = _reached(tree, self.rules.root(data))
        worths = self.worths(tree, reached)
        cut = tree.cut_at({index for index, worth in enumerate(worths) if not worth})
        return _leaves(cut, _reached(cut, reached[0]))

    def graded(
        self,
        found: Finding,
        records: NumericRecords,
        agrees: Callable[[_Pruning], object],
        *leans: int,
    ) -> Finding:
        """A fault is rounding if float error explains it, and a small error would.  [DRIFT-5]"""
        if not any(agrees(replace(self, lean=lean)) for lean in leans):
            return found
        noise = Noise.below(records, self.rules.precision)
        error = noise.score(records, self.rules.criterion) * self.rules.share(records)
        most = noise.large_gain(records)
        if error <= most or any(agrees(replace(self, bonus=lean * most)) for lean in leans):
            return replace(found, verdict=Verdict.ROUNDING)
        return found.unproved(TOO_WIDE)


def _reached(tree: Tree, root: NumericRecords) -> list[NumericRecords]:
    return [numeric(records) for _, records, _ in records_at_nodes(tree.nested(), root)]


def _leaves(tree: Tree, reached: Sequence[NumericRecords]) -> set[frozenset[int]]:
    pairs = zip(tree.nodes, reached, strict=True)
    return {frozenset(records.rows) for node, records in pairs if not isinstance(node, Branch)}


def _price(rules: NumericDialect) -> Rational | None:
    if rules.pruning is None:
        return None
    if not isinstance(rules.pruning, CostComplexity) or rules.pruning.alpha is None:
        raise OptionError("a numeric tree is pruned by cost-complexity alone; give its `alpha`")
    return rules.pruning.alpha


def _kept_findings(tree: Tree, reached: list[NumericRecords], by: _Pruning) -> Iterator[Finding]:
    @cache
    def worths(lean: int, bonus: Rational) -> list[Exact]:
        return replace(by, lean=lean, bonus=bonus).worths(tree, reached)

    def stays(index: int, under: _Pruning) -> bool:
        return bool(worths(under.lean, under.bonus)[index])

    for index, node in enumerate(tree.nodes):
        if isinstance(node, Branch) and not stays(index, by):
            found = Finding(Verdict.VIOLATES, "LOSS-10", _KEPT, tree, index)
            yield by.graded(found, reached[index], partial(stays, index), 1)


def _cut_findings(tree: Tree, index: int, search: Search, by: _Pruning) -> Iterator[Finding]:
    try:
        if not by.may_cut(search):
            found = Finding(Verdict.VIOLATES, "LOSS-10", _CUT, tree, index)
            yield by.graded(found, numeric(search.records), lambda each: each.may_cut(search), -1)
    except (UndecidedError, CapacityError) as error:
        yield Finding(Verdict.UNDECIDED, "LOSS-10", f"{error}; pass `unpruned`", tree, index)


def _against_unpruned(
    subject: Subject, unpruned: Tree, by: _Pruning, engine: Engine
) -> list[Finding]:
    """Audit the tree before pruning in its own right, and then the pruning of it."""
    tree, data = subject.tree, subject.data
    if unpruned.schema != tree.schema:
        raise TreeError("the unpruned tree has other columns than the pruned one")
    found = node_findings(unpruned, data, subject.dialect, Scope.ALL, engine.alone())
    findings = [replace(f, message=f"in the unpruned tree, {f.message}") for f in found]
    leaves = _leaves(tree, _reached(tree, root := by.rules.root(data)))
    if leaves == by.leaves_left(unpruned, data):
        return findings
    fault = Finding(Verdict.VIOLATES, "LOSS-10", _OTHER, tree, 0)
    fault = by.graded(fault, root, lambda each: leaves == each.leaves_left(unpruned, data), -1, 1)
    return [*findings, fault]


def _pruning_findings(subject: Subject, by: _Pruning, engine: Engine) -> Outcome:
    tree, rules = subject.tree, by.rules
    if subject.unpruned is not None:
        return _against_unpruned(subject, subject.unpruned, by, engine), []
    reached = _reached(tree, rules.root(subject.data))
    findings = list(_kept_findings(tree, reached, by))
    if rules.max_leaves or rules.max_features or rules.random_thresholds:
        # A guess can only confirm. With no better one, perhaps nothing was cut.
        more = _against_unpruned(subject, subject.refitted or tree, by, engine)
        if any(each.verdict is not Verdict.ROUNDING for each in more):
            return findings, [_UNKNOWN]
        at_leaves = (
            f for f in more if f.tree is tree and not isinstance(tree.nodes[f.node], Branch)
        )
        return [*findings, *at_leaves], []
    for index, node in enumerate(tree.nodes):
        if not isinstance(node, Branch):
            findings += _cut_findings(tree, index, engine.search(reached[index]), by)
    return findings, []


def _whole_rows(tree: Tree) -> Tree:
    """A row is not spread over a numeric tree's children, so such a branch places none."""
    spreads = [isinstance(node, Branch) and isinstance(node.missing, Spread) for node in tree.nodes]
    if not any(spreads):
        return tree
    pairs = zip(tree.nodes, spreads, strict=True)
    nodes = (replace(n, missing=Stay()) if s and isinstance(n, Branch) else n for n, s in pairs)
    return replace(tree, nodes=tuple(nodes))


def audit_numeric(subject: Subject, engine: Engine) -> Outcome:
    """Findings, and what stays unchecked, for a numeric tree whose data is preprocessed."""
    subject = replace(subject, tree=_whole_rows(subject.tree))
    tree, data, dialect, scope = subject.tree, subject.data, subject.dialect, subject.scope
    assert isinstance(dialect, NumericDialect)
    price = _price(dialect)
    try:
        if scope < Scope.ALL or (price is None and not dialect.min_kept_gain):
            return node_findings(tree, data, dialect, scope, engine), []
        findings = node_findings(tree, data, dialect, Scope.SPLITS, engine)
        if any(finding.verdict is Verdict.VIOLATES for finding in findings):
            return findings, ["the pruning, as the tree is at fault already"]
        more, unchecked = _pruning_findings(subject, _Pruning(dialect.on(data), price), engine)
    except UndecidedError as error:
        return [Finding(Verdict.UNDECIDED, "DRIFT-3", str(error), tree, 0)], []
    return findings + more, unchecked
