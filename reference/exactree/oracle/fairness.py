"""Over a whole model, fair draws of columns and of rows are seldom very poor or very uneven."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from exactree.oracle.findings import Finding, Verdict
from exactree.tree import Tree

# Draws that are less likely than this were not fair.
LEAST_CHANCE = 1e-9
# Each bet is a power t, and the fewest rows of the nodes that it is made on.
_BETS = list(product((1 / 32, 1 / 8, 1 / 4, 1 / 2, 3 / 4), (1, 16, 128)))


@dataclass(frozen=True, slots=True)
class Draw:
    """The event for a node that drew its columns: which, or else how likely so poor a draw is."""

    tree: Tree
    offered: tuple[int, ...] | None
    chance: float = 1
    rows: int = 0


def chance_of_missing(chances: Sequence[float], size: int) -> float:
    """The mean, over all draws of `size` columns, of the product of their chances.  [DRAW-3]"""
    means = [1.0] + [0.0] * size
    for n, chance in enumerate(chances, 1):
        for k in range(min(n, size), 0, -1):
            means[k] = (means[k] * (n - k) + means[k - 1] * chance * k) / n
    return means[size]


def _log_tail(count: int, trials: int, share: float) -> float:
    """Chernoff's bound on the log of the chance of a count so far from its mean."""
    pairs = ((count, share), (trials - count, 1 - share))
    return -sum(n * math.log(n / (trials * p)) if p > 0 else math.inf for n, p in pairs if n)


def unevenly_drawn(counts: Counter[int], trials: int, shares: Sequence[float]) -> int | None:
    """The first item that was drawn far more or less often than its share of the trials.

    [DRAW-3]
    """
    least = math.log(LEAST_CHANCE / (2 * len(shares)))
    uneven = (j for j, share in enumerate(shares) if _log_tail(counts[j], trials, share) < least)
    return next(uneven, None)


def fairness_findings(draws: Sequence[Draw]) -> Iterator[Finding]:
    """Fair draws of columns would seldom miss so much, or be so uneven.  [DRAW-3]"""
    if not draws:
        return
    tree, logs = draws[0].tree, [(math.log(d.chance), d.rows) for d in draws if not d.offered]
    # Each product of (1 − t)·p^−t has a mean of at most 1, however the tree went on to grow.
    evidence = max(
        sum([math.log(1 - t) - t * log for log, rows in logs if rows >= fewest])
        for t, fewest in _BETS
    )
    if (log_chance := math.log(len(_BETS)) - evidence) < math.log(LEAST_CHANCE):
        message = (
            f"over {len(logs):,} nodes, fair draws would miss so many better splits with a "
            f"chance below 1e{math.ceil(log_chance / math.log(10))}"
        )
        yield Finding(Verdict.VIOLATES, "DRAW-3", message, tree, 0)
    if not (stated := [draw.offered for draw in draws if draw.offered]):
        return
    counts, width = Counter(j for offered in stated for j in offered), len(tree.attributes)
    share = len(stated[0]) / width
    if (column := unevenly_drawn(counts, len(stated), [share] * width)) is not None:
        message = (
            f"column {tree.attributes[column].name!r} was drawn at {counts[column]:,} of "
            f"{len(stated):,} nodes, where fair draws give about {share * len(stated):,.0f}"
        )
        yield Finding(Verdict.VIOLATES, "DRAW-3", message, tree, 0)
