"""Every legal pruned tree of a small table, by brute force. It shares no code with exactree.

A record is (values, label), with whole numbers and the letters of LETTERS as values. A tree is
(label, test, children), and a leaf has the test None. A test is (weights by column, threshold), or
(column, groups of letters). With `free`, every doubt is settled in the tree's favour: a threshold
lies anywhere in its gap, any heaviest child is raised, and a tie in a comparison goes either way.
"""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from statistics import NormalDist

LETTERS = "pqr"
TINY = 1e-9
AXES = ((1, 0), (0, 1))


class TooManyError(Exception):
    pass


@dataclass(frozen=True)
class Rules:
    criterion: str = "gini"  # or entropy, c45, j48
    normals: tuple = AXES
    nominal: str | None = None  # how the third column is split, if there is one
    min_leaf: int = 1
    min_split: int = 2
    zero_gain: bool = True
    max_leaves: int | None = None
    collapses: bool = False
    prune: object = None  # from an unpruned tree and a `Case` to some pruned trees
    raises: bool = False


def along(weights, record):
    return sum(w * x for w, x in zip(weights, record[0], strict=False))


def divide(test, records):
    feature, cut = test
    if isinstance(feature, int):
        return [[r for r in records if r[0][feature] in group] for group in cut]
    return [[r for r in records if (along(feature, r) > cut) == side] for side in (False, True)]


def counts(records):
    return Counter(label for _, label in records)


def majorities(records):
    tally = counts(records)
    return sorted(label for label in tally if tally[label] == max(tally.values()))


def errors(records):
    return len(records) - max(counts(records).values(), default=0)


def bits(sizes):
    return sum(n * math.log2(sum(sizes) / n) for n in sizes if n)


def mass(records, criterion):
    """The impurity times the number of records."""
    sizes = list(counts(records).values())
    if criterion == "gini":
        return len(records) - sum(n * n for n in sizes) / (len(records) or 1)
    return errors(records) if criterion == "errors" else bits(sizes)


def leaf_count(tree):
    return sum(map(leaf_count, tree[2])) or 1


@dataclass
class Case:
    rules: Rules
    records: list
    held_out: list
    free: bool
    nudge: float = 0

    def tests(self, records):
        """Each feature's candidates: for each, its gain, its sizes, and the ways to write it."""
        rules, everyone = self.rules, self.records + self.held_out
        is_c45 = rules.criterion in ("c45", "j48")
        ways = []
        for w in rules.normals:
            everywhere = sorted({along(w, r) for r in everyone})
            own = []
            for a, b in pairwise(sorted({along(w, r) for r in records})):
                usual = max(x for x in everywhere if x <= (a + b) / 2) if is_c45 else (a + b) / 2
                is_loose = self.free and (rules.raises or self.held_out)
                cuts = [x for x in everywhere if a <= x < b] if is_loose else [usual]
                own.append([(w, cut) for cut in cuts])
            ways.append(own)
        present = sorted({r[0][2] for r in records}) if rules.nominal else []
        if len(present) > 1 and rules.nominal == "multiway":
            ways.append([[(2, tuple(LETTERS))]])
        elif len(present) > 1:
            rests = {v: "".join(u for u in present if u != v) for v in present}
            ways.append([[(2, groups)] for groups in {tuple(sorted(p)) for p in rests.items()}])
        found = []
        for feature in ways:
            found.append([])
            for written in feature:
                parts = divide(written[0], records)
                sizes = [len(part) for part in parts if part]
                gain = mass(records, rules.criterion) - sum(mass(p, rules.criterion) for p in parts)
                if sum(n >= 2 for n in sizes) >= 2 if is_c45 else min(sizes) >= rules.min_leaf:
                    found[-1].append((gain, sizes, written))
        return [feature for feature in found if feature]

    def winners(self, records):
        """The legal tests with their gains; or none, if the node must be a leaf."""
        rules = self.rules
        if len(counts(records)) < 2 or len(records) < rules.min_split:
            return []
        features = self.tests(records)
        if rules.criterion in ("c45", "j48"):
            return quinlan(features, len(records), rules.criterion == "c45")
        every = [candidate for feature in features for candidate in feature]
        best = max((gain for gain, _, _ in every), default=0)
        if best < TINY and not rules.zero_gain:
            return []
        return [(best, t) for gain, _, written in every if gain > best - TINY for t in written]

    def labels(self, records, parent):
        return majorities(records or parent)[: None if self.free and self.held_out else 1]

    def grown(self, records, parent):
        found = []
        for _, test in self.winners(records):
            below = [self.grown(part, records) for part in divide(test, records)]
            if len(found) + math.prod(map(len, below)) > 1500:
                raise TooManyError
            found += product(self.labels(records, parent), [test], product(*below))
        return found or [(label, None, ()) for label in self.labels(records, parent)]

    def best_first(self, tree):
        """The tops of a full tree that best-first growth can leave within the budget."""

        def top(node, path, split):
            below = [top(child, (*path, j), split) for j, child in enumerate(node[2])]
            return (node[0], node[1], tuple(below)) if path in split else (node[0], None, ())

        def go(frontier, split, leaves):
            waiting = {p: self.winners(rs)[0][0] for p, (node, rs) in frontier.items() if node[1]}
            if not waiting:
                yield top(tree, (), split)
            for path in (p for p in waiting if waiting[p] > max(waiting.values()) - TINY):
                (_, test, children), records = frontier[path]
                if leaves + len(children) - 1 > self.rules.max_leaves:
                    yield top(tree, (), split)
                    continue
                pairs = enumerate(zip(children, divide(test, records), strict=True))
                rest = {p: v for p, v in frontier.items() if p != path}
                below = {(*path, j): pair for j, pair in pairs}
                yield from go(rest | below, split | {path}, leaves + len(children) - 1)

        return set(go({(): (tree, self.records)}, set(), 1))

    def legal(self):
        """The legal pruned trees."""
        rules, trees = self.rules, self.grown(self.records, self.records)
        if rules.max_leaves:
            trees = {top for tree in trees for top in self.best_first(tree)}
        if rules.collapses:
            trees = {cheapest(t, self.records, lambda rs, _: errors(rs), TINY)[0] for t in trees}
        found = set()
        for nudge in (3 * TINY, -3 * TINY)[: 1 + (self.free and not self.held_out)]:
            self.nudge = nudge
            for tree in trees:
                found.update(rules.prune(tree, self) if rules.prune else [tree])
        return sorted(found, key=repr)

    def outline(self, tree, records=None):
        """What a tree does to the records, whatever its labels and its thresholds."""
        records = self.records + self.held_out if records is None else records
        if tree[1] is None:
            return frozenset(records), None
        pairs = zip(tree[2], divide(tree[1], records), strict=True)
        return tree[1][0], frozenset(self.outline(*pair) for pair in pairs)


def quinlan(features, n, takes_zero_gain):
    offers = []
    for candidates in features:
        is_cut = not isinstance(candidates[0][2][0][0], int)
        best = max(gain for gain, _, _ in candidates)
        net = best - math.log2(len(candidates))
        if net > TINY or not is_cut:
            tied = [(net / bits(sizes), w) for gain, sizes, w in candidates if gain > best - TINY]
            offers.append((net / n, tied))
    average = sum(gain for gain, _ in offers) / (len(offers) or 1)
    eligible = [
        tied
        for gain, tied in offers
        if gain >= average - 0.001 and (takes_zero_gain or gain > TINY)
    ]
    hurdle = max((min(ratio for ratio, _ in tied) for tied in eligible), default=0)
    return [
        (r, t) for tied in eligible for r, written in tied if r > hurdle - TINY for t in written
    ]


def cheapest(tree, records, cost, slack):
    """Replacement from the bottom up: the pruned tree, and its cost."""
    label, test, children = tree
    as_leaf = cost(records, label)
    if test is not None:
        pairs = zip(children, divide(test, records), strict=True)
        below, costs = zip(*(cheapest(*pair, cost, slack) for pair in pairs), strict=True)
        if as_leaf > sum(costs) + slack:
            return (label, test, below), sum(costs)
    return (label, None, ()), as_leaf


def by_estimate(estimate, slack=0):
    def total(tree, records):
        if tree[1] is None:
            return estimate(len(records), errors(records))
        return sum(map(total, tree[2], divide(tree[1], records)))

    def raised(tree, records, case):
        if tree[1] is None:
            return {tree}
        found, parts, margin = set(), divide(tree[1], records), slack + case.nudge
        heaviest = [j for j, part in enumerate(parts) if len(part) == max(map(len, parts))]
        is_free = case.free and isinstance(tree[1][0], int)
        for below in product(*(raised(*pair, case) for pair in zip(tree[2], parts, strict=True))):
            leaf, kept = (tree[0], None, ()), (tree[0], tree[1], below)
            as_leaf, as_kept = total(leaf, records), total(kept, records)
            for j in heaviest if is_free else heaviest[-1:]:
                as_raised = total(below[j], records)
                if as_leaf <= min(as_kept, as_raised) + margin:
                    found.add(leaf)
                elif as_raised <= as_kept + margin:
                    found |= raised(below[j], records, case)
                else:
                    found.add(kept)
        return found

    def prune(tree, case):
        if case.rules.raises:
            return raised(tree, case.records, case)
        cost = lambda records, _: estimate(len(records), errors(records))  # noqa: E731
        return [cheapest(tree, case.records, cost, slack + case.nudge)[0]]

    return prune


def pessimistic(penalty):
    return by_estimate(lambda n, e: e + penalty)


@cache
def binomial(n, e):
    low, high = 0.0, 1.0
    for _ in range(60):
        p = (low + high) / 2
        chance = sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(e + 1))
        low, high = (p, high) if chance > 0.25 else (low, p)
    return n * low


def wilson(n, e, z=NormalDist().inv_cdf(0.875)):  # noqa: B008
    return n and (e + z * z / 2 + z * math.sqrt(e * (1 - e / n) + z * z / 4)) / (1 + z * z / n)


def quinlans_bound(z):
    """With whole records, errors are at most n − 1, so the bound's other cases do not arise."""
    return lambda n, e: wilson(n, e + 0.5, z) if e else n and n * (1 - 0.25 ** (1 / n))


def cost_complexity(alpha, risk):
    """With no α, at every α."""

    def prune(tree, case):
        def at(price):
            cost = lambda records, _: mass(records, risk) + price  # noqa: E731
            return cheapest(tree, case.records, cost, case.nudge)[0]

        if alpha is not None:
            return [at(alpha * len(case.records))]
        return {at(sixtieths / 60) for sixtieths in range(181)} | {(tree[0], None, ())}

    return prune


def merged(tree, case):
    """Each result of merging sibling leaves of one label, whichever majority a leaf takes."""

    def results(tree, records):
        if tree[1] is None:
            return {(label, None, ()) for label in majorities(records)}
        every = product(*map(results, tree[2], divide(tree[1], records)))
        return {
            below[0] if len(set(below)) == 1 and not below[0][1] else (tree[0], tree[1], below)
            for below in every
        }

    def with_first_labels(tree, records):
        if tree[1] is None:
            return tree[0] == majorities(records)[0]
        return all(map(with_first_labels, tree[2], divide(tree[1], records)))

    found = results(tree, case.records)
    return [tree for tree in found if case.free or with_first_labels(tree, case.records)]


def reduced_error(tree, case):
    cost = lambda records, label: sum(c != label for _, c in records)  # noqa: E731
    return [cheapest(tree, case.held_out, cost, case.nudge)[0]]


def complexity_parameter(cp, later=0):
    """rpart's pass. An account is (complexity, risk, splits)."""

    def visit(tree, records, bound, alpha, last):
        own, leaf = errors(records), (tree[0], None, ())
        if tree[1] is None or min(own, bound) <= alpha:
            return leaf, (alpha, own, 0)
        parts = divide(tree[1], records)
        means = [sum(label for _, label in part) / len(part) for part in parts]
        left = 0 if means[0] < means[1] else 1
        one, first = visit(tree[2][left], parts[left], min(own, bound) - alpha, alpha, last)
        hope = max((own - first[1]) / (first[2] + 1), own - errors(parts[left]))
        two, second = visit(
            tree[2][1 - left], parts[1 - left], min(bound, hope) - alpha, alpha, last
        )
        pairs = [(second, parts[1 - left]), (first, parts[left])]
        risk, splits = first[1] + second[1], first[2] + second[2] + 1
        for account, part in sorted(pairs, key=lambda pair: pair[0][0]):
            if (own - risk) / splits <= account[0]:
                break
            risk, splits = risk - account[1] + errors(part), splits - account[2]
        c = (own - risk) / splits
        kept = (tree[0], tree[1], (two, one) if left else (one, two))
        return kept if c > last else leaf, (c, risk, splits) if c > alpha else (c, own, 0)

    def prune(tree, case):
        whole = errors(case.records)
        alpha, last = (whole * share + case.nudge for share in (cp, max(cp, later)))
        return [visit(tree, case.records, whole, alpha, last)[0]]

    return prune
