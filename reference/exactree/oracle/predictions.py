"""A model's own answers, held to the trees that it exported."""

from collections.abc import Iterator, Sequence
from math import isnan
from operator import add

from exactree.data import Label, Table
from exactree.exact import Rational
from exactree.oracle.findings import Finding, Verdict
from exactree.tree import Tree
from exactree.tree.prediction import Arrival, arrivals, labels, values, votes_at
from exactree.tree.text import shown

Shares = Sequence[Sequence[float]]


def mean_shares(
    trees: Sequence[Tree], table: Table, ends: Sequence[Arrival] = ()
) -> list[list[float]]:
    """Each row's class shares, as the mean of those that the trees give it.

    `ends` may pass in the `arrivals` of a lone tree.
    """
    totals: list[list[float]] = [[]] * len(table)
    for tree in trees:
        for index, rows, part in ends or arrivals(tree, table):
            weight, total = float(part) / len(trees), sum(votes := votes_at(tree, index))
            vote = [weight * (n / total) for n in votes]
            for row in rows:
                totals[row] = list(map(add, totals[row], vote)) if totals[row] else vote
    return totals


def _mean_values(
    trees: Sequence[Tree], table: Table, precision: Rational
) -> tuple[list[float], list[float]]:
    """Each row's mean value over numeric trees, and the float error of such a mean."""
    totals, sizes = [0.0] * len(table), [0.0] * len(table)
    for tree in trees:
        own = values(tree, table)
        totals, sizes = list(map(add, totals, own)), list(map(add, sizes, map(abs, own)))
    return [total / len(trees) for total in totals], [2 * float(precision) * s for s in sizes]


def prediction_findings(
    trees: Sequence[Tree],
    table: Table,
    answers: Sequence[Label] | None,
    shares: Shares | None,
    precision: Rational,
) -> Iterator[Finding]:
    """`predict` and `predict_proba` agree with the trees on each row of a prepared table.

    An ensemble answers with a class of the highest mean share, or the mean value.  [AUD-4]
    """
    tree, classes = trees[0], trees[0].schema.classes
    resolution = max(node.stated.resolution if node.stated else 0 for node in tree.nodes)
    error = float(4 * (len(trees) + len(classes)) * precision + 2 * resolution)
    source = "its trees give" if trees[1:] else "its tree gives"

    def finding(wrong: list[int], given: object, expected: object) -> Finding:
        row = wrong[0]
        node = next(index for index, rows, _ in arrivals(tree, table) if row in rows)
        message = (
            f"the model predicts {given} for row {row + 1}, but {source} {expected}; "
            f"they differ on {len(wrong):,} of {len(table):,} rows"
        )
        return Finding(Verdict.VIOLATES, "AUD-4", message, tree, 0 if trees[1:] else node)

    if not classes:
        numbers, errors = _mean_values(trees, table, precision)
        gaps = [abs(float(a) - b) for a, b in zip(answers or (), numbers, strict=False)]
        if wrong := [r for r, gap in enumerate(gaps) if not (gap <= errors[r] or isnan(errors[r]))]:
            yield finding(wrong, (answers or ())[wrong[0]], numbers[wrong[0]])
        return
    ends = [] if trees[1:] else list(arrivals(tree, table))
    means = mean_shares(trees, table, ends) if shares is not None or trees[1:] else []
    if answers is not None:
        if trees[1:]:
            legal = [_likeliest(classes, mean, error) for mean in means]
        else:
            alone = [[label] for label in classes]
            legal = [alone[label] for label in labels(tree, table, ends)]
        if wrong := [row for row, answer in enumerate(answers) if answer not in legal[row]]:
            yield finding(wrong, shown(answers[wrong[0]]), shown(legal[wrong[0]][0]))
    if shares is not None and (
        wrong := [row for row, own in enumerate(shares) if not _is_close(own, means[row], error)]
    ):
        yield finding(wrong, f"the shares {list(shares[wrong[0]])}", means[wrong[0]])


def _likeliest(classes: Sequence[Label], shares: Sequence[float], error: float) -> list[Label]:
    least = max(shares) - 2 * error
    return [label for label, share in zip(classes, shares, strict=True) if share >= least]


def _is_close(given: Sequence[float], true: Sequence[float], error: float) -> bool:
    if given == true:
        return True
    pairs = zip(given, true, strict=False)
    return len(given) == len(true) and all(abs(a - b) <= error for a, b in pairs)
