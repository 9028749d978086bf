"""The float linear algebra of stage one.

Its results rest only on + − × ÷ √ and `fsum`, which round alike on every platform and release.
"""

from collections.abc import Sequence
from itertools import combinations, repeat
from math import copysign, dist, fsum, sqrt
from operator import mul

Vector = Sequence[float]
Matrix = Sequence[Vector]

# Standardised data has variances near 1. One below this is rounding error, and no direction.
NEGLIGIBLE = 1e-10
MAX_SWEEPS = 30


def dot(a: Vector, b: Vector) -> float:
    """The product over the shorter vector's length."""
    return fsum(map(mul, a, b))


def dots(rows: Matrix, w: Vector) -> list[float]:
    """Each row's product with w."""
    return [fsum(map(mul, w, row)) for row in rows]


def dots_around(rows: Matrix, squares: Vector, w: Vector, level: float) -> list[float]:
    """`dots` for the rows near a level, and for the others a value on the same side of it.

    `squares` has each ‖x‖², and 2w·x = ‖x‖² + ‖w‖² − ‖x − w‖² is quicker by far than the sum.
    """
    own, distances = dot(w, w), map(dist, rows, repeat(tuple(w)))
    slack = 1e-9 * (max(squares) + own + abs(level) + 1)
    return [
        rough if abs((rough := (square + own - d * d) / 2) - level) > slack else dot(w, row)
        for row, square, d in zip(rows, squares, distances, strict=True)
    ]


def shifted(a: Vector, factor: float, b: Vector) -> list[float]:
    """a + factor·b."""
    return [x + factor * y for x, y in zip(a, b, strict=True)]


def normalised(a: Vector) -> list[float]:
    """The unit vector along a; or zero, for zero."""
    length = sqrt(dot(a, a)) or 1.0
    return [x / length for x in a]


def combination(factors: Vector, vectors: Matrix) -> list[float]:
    return [dot(factors, column) for column in zip(*vectors, strict=True)]


def solve(matrix: Matrix, targets: Matrix) -> list[list[float]]:
    """The u with A·u = b for each target b, by Cholesky's A = L·Lᵀ.

    A is positive definite, and only its lower triangle is read.
    """
    lower: list[list[float]] = []

    def substituted(triangle: Matrix, target: Vector) -> list[float]:
        known: list[float] = []
        for row, value in zip(triangle, target, strict=False):
            known.append((value - fsum(map(mul, row, known))) / row[-1])
        return known

    for i, row in enumerate(matrix):
        start = substituted(lower, row)
        lower.append([*start, sqrt(max(row[i] - dot(start, start), NEGLIGIBLE * row[i]))])
    # Lᵀ with its rows and columns reversed is a lower triangle too.
    flipped = [[row[j] for row in reversed(lower[j:])] for j in reversed(range(len(lower)))]
    return [substituted(flipped, substituted(lower, b)[::-1])[::-1] for b in targets]


def _factors(matrix: Matrix) -> list[list[float]]:
    """As few vectors f as the rank, with Σ f·fᵀ = A: Cholesky's method with pivoting."""
    left = [row[i] for i, row in enumerate(matrix)]
    columns: list[list[float]] = [[] for _ in matrix]
    while (largest := max(left)) > NEGLIGIBLE:
        pivot, size = left.index(largest), sqrt(largest)
        earlier = list(columns[pivot])
        for j, column in enumerate(columns):
            column.append((matrix[pivot][j] - dot(earlier, column)) / size)
            left[j] -= column[-1] * column[-1]
        left[pivot] = 0.0
    return list(map(list, zip(*columns, strict=True)))


def eigenpairs(matrix: Matrix) -> list[tuple[float, list[float]]]:
    """A covariance matrix's positive eigenvalues, the largest first, with unit eigenvectors.

    Jacobi's rotations turn the factors until they are orthogonal, and then each is √λ·v.
    """
    factors = _factors(matrix)
    squares = [dot(f, f) for f in factors]
    for _ in range(MAX_SWEEPS):
        is_settled = True
        for i, j in combinations(range(len(factors)), 2):
            a, b = factors[i], factors[j]
            overlap = dot(a, b)
            if overlap * overlap > NEGLIGIBLE * squares[i] * squares[j]:
                is_settled = False
                cot = (squares[j] - squares[i]) / (2 * overlap)
                tan = copysign(1, cot) / (abs(cot) + sqrt(1 + cot * cot))
                cos = 1 / sqrt(1 + tan * tan)
                factors[i] = [cos * (x - tan * y) for x, y in zip(a, b, strict=True)]
                factors[j] = [cos * (y + tan * x) for x, y in zip(a, b, strict=True)]
                squares[i] -= tan * overlap
                squares[j] += tan * overlap
        if is_settled:
            break
    pairs = sorted(zip(squares, map(normalised, factors), strict=True), reverse=True)
    return [(value, vector) for value, vector in pairs if value > NEGLIGIBLE]
