"""A plain learner of one booster's tree, in fractions, with faults that can be switched on."""

from dataclasses import dataclass
from fractions import Fraction

from exactree.builder import cut, leaf

FAULTS = {
    "a wrong hessian": {"AUD-3", "LOSS-9", "GAIN-4"},
    "no λ in the gain": {"AUD-3", "GAIN-4"},
    "no λ in the leaf": {"LOSS-9"},
    "the learning rate in the gain": {"AUD-3"},
    "missing values on the other side": {"GAIN-4"},
    "a skipped column": {"GAIN-4"},
    "a leaf that stops early": {"HUNT-6"},
}


@dataclass
class Learner:
    fault: str = ""
    l2: int = 3
    learning_rate: Fraction = Fraction(1, 4)
    max_depth: int = 3

    def sums(self, rows):
        hessians = [1 if self.fault == "a wrong hessian" else h for _, _, h in rows]
        return sum(g for _, g, _ in rows), sum(hessians)

    def score(self, rows):
        G, H = self.sums(rows)
        return G * G / (H + (0 if self.fault == "no λ in the gain" else self.l2))

    def splits(self, rows):
        for j in range(self.fault == "a skipped column", len(rows[0][0])):
            for t in sorted({x[j] for x, _, _ in rows} - {None}):
                for side in ("left", "right"):
                    left, right = parted(rows, j, t, side)
                    if left and right:
                        yield self.score(left) + self.score(right) - self.score(rows), j, t, side

    def grow(self, rows, depth=0):
        gain, j, t, side = max(self.splits(rows), default=(0, 0, 0, 0))
        last = self.max_depth - (self.fault == "a leaf that stops early")
        if gain <= 0 or depth == last:
            G, H = self.sums(rows)
            step = -G / (H + (0 if self.fault == "no λ in the leaf" else self.l2))
            return leaf(value=self.learning_rate * step)
        if self.fault == "missing values on the other side":
            other = "left" if side == "right" else "right"
            side = other if all(parted(rows, j, t, other)) else side
        gain *= self.learning_rate if self.fault == "the learning rate in the gain" else 1
        children = [self.grow(part, depth + 1) for part in parted(rows, j, t, side)]
        return cut(j, t, *children, missing=int(side == "right"), gain=gain)


def parted(rows, j, t, side):
    def goes_left(x):
        return side == "left" if x[j] is None else x[j] <= t

    return [r for r in rows if goes_left(r[0])], [r for r in rows if not goes_left(r[0])]


def random_rows(rng, count=30):
    """Each row's values, gradient and hessian."""
    return [
        (
            [rng.choice([None, 0, 1, 2, 3]) for _ in range(3)],
            Fraction(rng.randint(-16, 16), 8),
            Fraction(rng.randint(1, 8), 8),
        )
        for _ in range(count)
    ]
