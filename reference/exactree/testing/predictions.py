"""A model's answers, held to its own trees or, if it shows none, to every legal tree."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from exactree.data import Counts, Records, as_table
from exactree.data.cells import plain
from exactree.dialect import Dialect
from exactree.directions import Axes
from exactree.errors import CapacityError
from exactree.oracle import Subject, Verdict
from exactree.oracle.inputs import as_seen
from exactree.pruning import recounted
from exactree.testing import legal, probes
from exactree.testing.cases import Case, Row
from exactree.testing.learner import Forest, Model
from exactree.testing.misbehaviour import GARBAGE, Misbehaviour
from exactree.testing.results import Fault
from exactree.tree import Branch, Leaf, Tree
from exactree.tree.prediction import arrivals, shares_at, values

# A share may be held in single precision, and a forest's is a sum of many.
SHARE_ERROR = 1e-5
PROBED_TREES = 3  # of a forest, whose every tree is asked about every probe

Shares = Sequence[float]
_Mismatch = tuple[int, str, object]  # a row, what the model says of it, and what its trees give


def is_univariate(dialect: Dialect) -> bool:
    return dialect.directions == (Axes(),)


def _one_each(given: Sequence[object], rows: Sequence[Row]) -> None:
    if len(given) != len(rows):
        raise Misbehaviour(GARBAGE, f"predict gave {len(given)} answers for {len(rows)} rows")


def answers(model: Model, rows: Sequence[Row], case: Case) -> list[Any]:
    """The model's class or value for each row.  [KIT-6]"""
    if model.predict is None:
        return list(model.tree.predict(rows))
    _one_each(given := list(map(plain, model.predict(rows))), rows)
    classes = set(case.y)
    for answer in given:
        if not isinstance(answer, int | float) or not (case.regression or answer in classes):
            what = "number" if case.regression else "class"
            raise Misbehaviour(GARBAGE, f"predict gave {answer!r:.60}, which is not a {what}")
    return list(map(float if case.regression else int, given))


def _shares(model: Model, rows: Sequence[Row], case: Case) -> Sequence[Shares]:
    """The model's class shares for each row, or none if it gives none.  [KIT-6]"""
    if model.shares is None or not (given := model.shares(rows)):
        return []
    _one_each(given, rows)
    try:
        table = [list(map(float, shares)) for shares in given]
    except (TypeError, ValueError, OverflowError):
        table = []
    if set(map(len, table)) != {classes := case.classes}:
        raise Misbehaviour(GARBAGE, f"the class shares are not {classes} numbers for each row")
    return table


def _agree(given: Shares, expected: Shares) -> bool:
    return all(abs(a - b) <= SHARE_ERROR for a, b in zip(given, expected, strict=True))


def _shown(shares: Shares) -> str:
    return f"[{', '.join(f'{share:.6g}' for share in shares)}]"


def _counted(subject: Subject) -> Tree:
    """The tree, with the counts of the training rows where it states none."""
    tree = subject.tree
    leaves = [node for node in tree.nodes if isinstance(node, Leaf)]
    if all(n.counts or (n.stated and (n.stated.counts or n.stated.shares)) for n in leaves):
        return tree
    counted = recounted(
        tree, as_seen(tree.preprocessing.prepare(subject.data), subject.dialect)
    ).nodes
    nodes = (replace(a, counts=b.counts) for a, b in zip(tree.nodes, counted, strict=True))
    return replace(tree, nodes=tuple(nodes))


def _leaves(tree: Tree, rows: Sequence[Row]) -> dict[int, int]:
    """The leaf of each row that the tree sends to exactly one."""
    return {
        row: index
        for index, arrived, part in arrivals(tree, tree.prepare(rows))
        if part == 1 and not isinstance(tree.nodes[index], Branch)
        for row in arrived
    }


def _votes(trees: Sequence[Tree], rows: Sequence[Row], by_label: bool) -> dict[int, list[float]]:
    """For each row that every tree places, the mean of the trees' labels or class shares."""
    classes = range(len(trees[0].schema.classes))
    ballots: list[dict[int, Shares]] = []
    for tree in trees:
        leaves = _leaves(tree, rows)
        votes = {
            index: [c == tree.nodes[index].label for c in classes]
            if by_label
            else list(map(float, shares_at(tree, index)))
            for index in set(leaves.values())
        }
        ballots.append({row: votes[index] for row, index in leaves.items()})
    return {
        row: [math.fsum(ballot[row][c] for ballot in ballots) / len(trees) for c in classes]
        for row in range(len(rows))
        if all(row in ballot for ballot in ballots)
    }


def _wrong_values(
    model: Model, subjects: Sequence[Subject], rows: Sequence[Row], case: Case
) -> Iterator[_Mismatch]:
    """Where `predict` is not the mean of the trees' values, to within float error.  [KIT-19]"""
    trees = [subject.tree for subject in subjects]
    resolution = max(node.stated.resolution for t in trees for node in t.nodes if node.stated)
    by_row = zip(*(values(tree, tree.prepare(rows)) for tree in trees), strict=True)
    for row, (answer, own) in enumerate(zip(answers(model, rows, case), by_row, strict=True)):
        mean = sum(own) / len(own)
        error = 2 * float(subjects[0].dialect.precision) * sum(map(abs, own)) + float(resolution)
        if not math.isnan(mean) and not abs(answer - mean) <= error:
            yield row, f"predict gives {answer}", mean


def _wrong_classes(
    model: Model, subjects: Sequence[Subject], rows: Sequence[Row], case: Case
) -> Iterator[_Mismatch]:
    """Where `predict` or the class shares are not the trees' vote.  [KIT-7] [KIT-14]"""
    counts_labels = isinstance(model.tree, Forest) and model.tree.vote == "labels"
    is_forest = subjects[0].member is not None
    needs_counts = not counts_labels and (is_forest or model.shares is not None)
    trees = [_counted(subject) if needs_counts else subject.tree for subject in subjects]
    labels = answers(model, rows, case)
    for row, votes in _votes(trees, rows, counts_labels or not is_forest).items():
        if votes[labels[row]] < max(votes) - SHARE_ERROR:
            yield row, f"predict gives {labels[row]}", votes.index(max(votes))
    if shares := _shares(model, rows, case):
        for row, votes in _votes(trees, rows, counts_labels).items():
            if not _agree(shares[row], votes):
                yield row, f"the class shares are {_shown(shares[row])}", _shown(votes)


def against_trees(
    model: Model, subjects: Sequence[Subject], case: Case, *, missing: bool
) -> list[Fault]:
    """A model's answers agree with its own trees, on its rows and on probes.  [KIT-7]"""
    rows = list(case.X)
    for subject in subjects[:PROBED_TREES]:
        rows += probes.around_tests(subject.tree, case, missing=missing)
    wrong = _wrong_values if case.regression else _wrong_classes
    if (mismatch := next(wrong(model, subjects, rows, case), None)) is None:
        return []
    row, given, expected = mismatch
    tree = subjects[0].tree if subjects[0].member is None else None
    whose = "its trees give" if tree is None else "the tree gives"
    message = f"{given} for {list(rows[row])}, but {whose} {expected}"
    clause = "AUD-4" if row < len(case) else "KIT-7"
    return [Fault(Verdict.VIOLATES, clause, message, case, tree=tree)]


def against_legal_trees(model: Model, subject: Subject, case: Case) -> list[Fault] | None:
    """Some legal tree gives all of the model's answers. None if they cannot be listed.  [KIT-8]"""
    dialect = subject.dialect
    if not legal.can_list(dialect):
        return None
    data = as_seen(dialect.preprocessing.prepare(subject.data), dialect)
    root = Records.of(data)
    rows = [case.X[row] for row in sorted(root.rows)]
    rows += probes.grid(case) if is_univariate(dialect) else []
    rows = [row for row in rows if not (dialect.impute and None in row)]
    labels, shares = answers(model, rows, case), _shares(model, rows, case)
    table = dialect.preprocessing.apply(as_table(rows, subject.data.schema.attributes))

    def at_leaf(arrived: Sequence[int], counts: Counts) -> Iterator[str]:
        tied = [label for label, count in enumerate(counts) if count == max(counts)]
        label = next((labels[row] for row in arrived if labels[row] in tied), tied[0])
        expected = [float(count / sum(counts)) for count in counts]
        form = "{} for {}, where the legal tree below gives {}".format
        for row in arrived:
            if labels[row] != label:
                yield form(labels[row], list(rows[row]), label)
            elif shares and not _agree(shares[row], expected):
                yield form(f"the shares {_shown(shares[row])}", list(rows[row]), _shown(expected))

    def contradiction(tree: Tree) -> str | None:
        leaves = legal.certain_leaves(tree, root, table)
        return next((words for leaf in leaves for words in at_leaf(*leaf)), None)

    try:
        if not all(map(contradiction, legal.listed(data, dialect))):
            return []
        is_close = not all(map(contradiction, legal.listed(data, dialect, lenient=True)))
    except CapacityError:
        return None
    tree = next(legal.listed(data, dialect))
    message = f"no legal tree answers as predict does; it gives {contradiction(tree)}"
    return [
        Fault(Verdict.ROUNDING if is_close else Verdict.VIOLATES, "KIT-8", message, case, tree=tree)
    ]
