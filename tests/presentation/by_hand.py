"""A student who works a printed worksheet with fractions, and uses nothing of exactree.

Each topic's function gives the answer to each question: a tree as its set of lines, or else the
words and figures of the answer in order. A figure that is a float is compared at the key's digits.
"""

import math
import re
from fractions import Fraction
from itertools import pairwise


def tables(sheet):
    """Each table of a Markdown worksheet, as rows by column name."""
    found = []
    for block in re.findall(r"(?:^\|.*\n)+", sheet.replace("`", ""), re.M):
        head, _, *rows = ([c.strip() for c in line.split("|")[1:-1]] for line in block.splitlines())
        found.append([dict(zip(head, row, strict=True)) for row in rows])
    return found


def label(row):
    return list(row.values())[-1]


def attributes(rows):
    return list(rows[0])[1:-1]


def counts(rows):
    return [sum(label(row) == name for row in rows) for name in ("no", "yes")]


def majority(tally):
    assert tally[0] != tally[1]
    return "no" if tally[0] > tally[1] else "yes"


def gini(tally):
    return 1 - sum(Fraction(n, sum(tally)) ** 2 for n in tally)


def entropy(tally):
    return -sum(n / sum(tally) * math.log2(n / sum(tally)) for n in tally if n)


def gain(split, measure=gini):
    parts = list(split.values())
    rows = [row for part in parts for row in part]
    return measure(counts(rows)) - sum(len(p) * measure(counts(p)) for p in parts) / len(rows)


def cuts_along(rows, name, value):
    middles = [Fraction(a + b, 2) for a, b in pairwise(sorted(set(map(value, rows))))]
    return [
        {
            f"{name} <= {float(t):g}": [row for row in rows if value(row) <= t],
            f"{name} > {float(t):g}": [row for row in rows if value(row) > t],
        }
        for t in middles
    ]


def splits(rows):
    """Each candidate, as the rows of each branch."""
    found = []
    for name in attributes(rows):
        if rows[0][name].isdigit():
            found += cuts_along(rows, name, lambda row, name=name: int(row[name]))
        elif len(values := sorted({row[name] for row in rows})) > 1:
            found.append({f"{name} = {v}": [r for r in rows if r[name] == v] for v in values})
    return found


def best(candidates, tied=1):
    """The splits of highest gain, of which there must be so many."""
    most = max(map(gain, candidates))
    winners = [split for split in candidates if gain(split) == most]
    assert len(winners) == tied
    return winners


def written(split, depth=math.inf, choose=lambda rows: best(splits(rows))[0]):
    """The tree that begins with this split."""
    lines = []
    for test, rows in split.items():
        if depth == 1 or 0 in counts(rows):
            lines.append(f"{test}: {majority(counts(rows))} {counts(rows)}")
        else:
            lines += [test, *(f"|   {line}" for line in written(choose(rows), depth - 1, choose))]
    return lines


def predicted(split, test):
    """What a single cut says of a row."""
    (words, low), (_, high) = split.items()
    name, _, threshold = words.split()
    return majority(counts(low if int(test[name]) <= float(threshold) else high))


def impurity(sheet, tied):
    (rows,) = tables(sheet)
    tally, candidates = counts(rows), splits(rows)
    winners, information = best(candidates, tied), gain(candidates[0], entropy)
    ratio = information / entropy([len(part) for part in candidates[0].values()])
    return [
        [gini(tally), entropy(tally), Fraction(min(tally), len(rows))],
        [gain(winners[0])],
        [information, ratio],
        written(winners[0], 1),
    ]


def hunt(sheet, tied):
    (rows,) = tables(sheet)
    record = re.findall(r"`(\w+ = \w+)`", sheet.partition("predict for")[2])
    root = split = best(splits(rows), tied)[0]
    while 0 not in counts(rows := next(split[test] for test in split if test in record)):
        (split,) = best(splits(rows))
    return [written(root), [majority(counts(rows))]]


def cuts(sheet, tied):
    winners = best(splits(*tables(sheet)), tied)
    return [[gain(winners[0])], written(winners[0])]


def oblique_cuts(sheet):
    """The candidates along each normal."""
    (rows,) = tables(sheet)
    listed = re.findall(r"\((\d), (-?\d)\)", sheet.partition("(b)")[0])
    found = {}
    for a, b in ((int(a), int(b)) for a, b in listed):
        name = re.sub(r"0\*x \+ | \+ 0\*y|1\*", "", f"{a}*x + {b}*y").replace("+ -", "- ")
        found[a, b] = cuts_along(rows, name, lambda r, a=a, b=b: a * int(r["x"]) + b * int(r["y"]))
    return found


def stages(sheet, tied):
    offers = {normal: best(each)[0] for normal, each in oblique_cuts(sheet).items()}
    (a, b), last = list(offers.items())[-1]
    distance = Fraction(next(iter(last)).split()[-1]) / 5
    assert a * a + b * b == 25
    return [
        list(map(gain, offers.values())),
        written(best(list(offers.values()), tied)[0], 1),
        [Fraction(a, 5), Fraction(b, 5), distance * a / 5, distance * b / 5, distance],
    ]


def upper_limit(n, e):
    """The error rate at which at most e errors in n have the chance 1/4, by bisection."""
    low, high = 0, 1
    while high - low > 1e-9:
        p = (low + high) / 2
        chance = sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(e + 1))
        low, high = (p, high) if chance > 0.25 else (low, p)
    return low


def given_tree(sheet):
    """The counts at each path, in preorder."""
    return {
        tuple(row["path"].split(" and ")) * (row["node"] != "0"): [
            int(n) for n in re.findall(r"\d+", row["counts"])
        ]
        for row in tables(sheet)[0]
    }


def children(nodes, path):
    return [other for other in nodes if other and other[:-1] == path]


def leaves(nodes, top=()):
    return [p for p in nodes if p[: len(top)] == top and not children(nodes, p)]


def lines_of(nodes):
    return [
        "|   " * len(path[1:])
        + path[-1]
        + ("" if children(nodes, path) else f": {majority(tally)} {tally}")
        for path, tally in list(nodes.items())[1:]
    ]


def pruning(sheet, tied):
    nodes, penalty = given_tree(sheet), Fraction(re.search(r"penalty of ([\d.]+)", sheet)[1])
    size, branches, left = sum(nodes[()]), [p for p in nodes if children(nodes, p)], dict(nodes)

    def cost(tree, top, price):
        return sum(min(tree[path]) + price for path in leaves(tree, top))

    ties = 0
    for top in reversed(branches):
        ties += min(nodes[top]) + penalty == cost(left, top, penalty)
        if min(nodes[top]) + penalty <= cost(left, top, penalty):
            left = {p: tally for p, tally in left.items() if p == top or p[: len(top)] != top}
    assert ties == tied - 1
    (alpha, weakest), (runner_up, _), *_ = sorted(
        (Fraction(min(nodes[p]) - cost(nodes, p, 0), size * (len(leaves(nodes, p)) - 1)), p)
        for p in branches
    )
    assert alpha < runner_up
    for row in tables(sheet)[1]:
        assert row["U"] == f"{upper_limit(int(row['records']), int(row['errors'])):.3f}"
    asked = list(nodes)[int(re.search(r"split at node (\d+)", sheet)[1])]
    alone, *below = (
        sum(nodes[p]) * upper_limit(sum(nodes[p]), min(nodes[p]))
        for p in [asked, *children(nodes, asked)]
    )
    return [
        [Fraction(cost(nodes, (), 0), size), cost(nodes, (), penalty) / size],
        lines_of(left),
        [list(nodes).index(weakest), alpha],
        ["yes" if sum(below) < alone else "no"],
    ]


def bootstrap(sheet, tied):
    rows, samples = tables(sheet)

    def accuracy(training, tests):
        (split,) = best(splits(training))
        return Fraction(sum(predicted(split, row) == label(row) for row in tests), len(tests))

    drawn = [[rows[int(n) - 1] for n in sample["rows"].split(",")] for sample in samples]
    tested = [accuracy(sample, [row for row in rows if row not in sample]) for sample in drawn]
    terms = [0.632 * each + 0.368 * accuracy(rows, rows) for each in tested]
    return [
        [1 - Fraction(len(rows) - 1, len(rows)) ** len(rows)],
        written(best(splits(rows))[0], 1),
        tested,
        [sum(terms) / len(terms)],
    ]


def interval(sheet, tied):
    ((no, yes),) = tables(sheet)
    size = sum(int(row[name]) for row in (no, yes) for name in ("no", "yes"))
    seen = (int(no["no"]) + int(yes["yes"])) / size
    more = int(re.search(r"on ([\d,]+) records", sheet)[1].replace(",", ""))
    claim = float(re.search(r"true accuracy of ([\d.]+)", sheet)[1])

    def roots(n):
        """Of (seen − p)² = z² p (1 − p) / n."""
        a, b, c = 1 + 1.96**2 / n, -2 * seen - 1.96**2 / n, seen**2
        return [(-b + sign * math.sqrt(b * b - 4 * a * c)) / (2 * a) for sign in (-1, 1)]

    errors = [math.sqrt(claim * (1 - claim) / n) for n in (size, more)]
    ruled_out = ["yes" if abs(seen - claim) > 1.96 * error else "no" for error in errors]
    return [[seen], roots(size), roots(more), ruled_out]
