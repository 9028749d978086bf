"""Time the search of many-valued nominal columns, and print the tables of docs/limits.md.

    python benchmarks/partitions.py [FILE]

FILE is a table to use in place of the generated one, with its class in the last column.
"""

import random
import sys
import time

import exactree as et
from exactree.errors import CapacityError


def census(rows: int = 30_000) -> et.Dataset:
    """Generated in the shape of the Adult table: 90% of the rows have one of the 41 countries."""
    source, sizes = random.Random(0), [8, 16, 7, 14, 6, 5, 2, 41]
    effects = [[source.gauss(0, 0.6) for _ in range(size)] for size in sizes]
    shares = [[1 / (value + 1) for value in range(size)] for size in sizes]
    shares[-1][0] = 9 * sum(shares[-1][1:])
    X, y = [], []
    for _ in range(rows):
        values = [source.choices(range(len(each)), each)[0] for each in shares]
        age, hours, gain = source.randint(17, 90), source.randint(1, 99), source.expovariate(1)
        lean = sum(map(list.__getitem__, effects, values)) + age / 40 + hours / 60 + gain / 2
        X.append([*values, age, hours, round(1000 * gain)])
        y.append(lean + source.gauss(0, 0.8) > 4)
    return et.as_dataset(X, y, nominal=range(len(sizes)))


def noise(values: int, classes: int) -> et.Dataset:
    """Fifty rows for each value, with labels at random: the hardest case for a bound."""
    source, X = random.Random(0), [[row % values] for row in range(50 * values)]
    return et.as_dataset(X, [source.randrange(classes) for _ in X], nominal=[0])


def timed(data: et.Dataset, **options: object) -> tuple[float, str]:
    """The CPU seconds of a fit, and the cells that tell of its tree and its audit."""
    start = time.process_time()
    try:
        tree = et.fit(data, **options)
    except CapacityError:
        return time.process_time() - start, "refused | |"
    grown = time.process_time()
    verdict = et.audit(tree, data).verdict
    return grown - start, f"{tree.leaf_count:,} | {time.process_time() - grown:.2f} | {verdict}"


def main() -> None:
    data = et.read_table(sys.argv[1]) if sys.argv[1:] else census()
    runs = {least: timed(data, min_leaf=least) for least in (1, 5, 50, 500)}
    print("| `min_leaf` | Ratio to 1 | Fit, s | Leaves | Audit, s | Verdict |\n" + "|---" * 6 + "|")
    for least, (seconds, outcome) in runs.items():
        print(f"| {least} | {seconds / runs[1][0]:.2f} | {seconds:.2f} | {outcome} |")
    print("\n| Classes | Values | Fit, s | Leaves | Audit, s | Verdict |\n" + "|---" * 6 + "|")
    for classes, values in [(2, 5000), (3, 300), (6, 25), (6, 35), (6, 50), (20, 20), (20, 30)]:
        seconds, outcome = timed(noise(values, classes), max_depth=1)
        print(f"| {classes} | {values:,} | {seconds:.2f} | {outcome} |")


if __name__ == "__main__":
    main()
