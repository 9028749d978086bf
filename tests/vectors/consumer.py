"""Every task of the golden vectors, by brute force from spec/. It imports nothing of exactree.

Each method is one small rule, so that mistakes.py can replace one at a time. A task returns all
the legal answers, with the canonical one first.
"""

import math
from collections import namedtuple
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations, pairwise, product

import mpmath

# Irrational numbers are fractions that are right to 150 digits, and tie if 130 of them agree.
mp = mpmath.mp.clone()
mp.dps = 150
TIE = Fraction(1, 10**130)

Row = namedtuple("Row", "x label weight")
Candidate = namedtuple("Candidate", "feature test parts")


def sum(terms):
    """Left to right, so that a mistaken consumer's doubles round alike in every Python."""
    return reduce(lambda total, term: total + term, terms, 0)


def fraction(x):
    return Fraction(*mpmath.libmp.to_rational(mp.mpf(x)._mpf_))


def real(x):
    return mp.mpf(Fraction(x).numerator) / Fraction(x).denominator


@cache
def log2(x):
    return fraction(mp.log(real(x), 2))


def sqrt(x):
    return fraction(mp.sqrt(real(x)))


@cache
def quantile(p):
    return fraction(mp.sqrt(2) * mp.erfinv(2 * real(p) - 1))


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def weight(rows):
    return sum(row.weight for row in rows)


def leaves(node):
    return [leaf for child in node.get("children", ()) for leaf in leaves(child)] or [node]


def flat(node, start=0):
    """A nested tree as a list in preorder."""
    if "children" not in node:
        return [node]
    below, children = [], []
    for child in node["children"]:
        children.append(start + 1 + len(below))
        below += flat(child, children[-1])
    return [node | {"children": children}, *below]


def nested(nodes, index=0):
    node = nodes[index]
    children = [nested(nodes, child) for child in node.get("children", ())]
    return node | {"children": children} if children else dict(node)


def agrees(ours, theirs, any_threshold=False):
    """Whether our answer is the vector's. If `any_threshold`, one in the same gap will do."""
    if isinstance(theirs, dict) and isinstance(ours, dict):
        keys = ours.keys() | theirs.keys()
        if any_threshold and "between" in ours and "between" in theirs:
            below, above = (type(ours["threshold"])(Fraction(end)) for end in theirs["between"])
            if not below <= ours["threshold"] < above:
                return False
            keys -= {"threshold", "between"}
        return all(agrees(ours.get(key), theirs.get(key), any_threshold) for key in keys)
    if isinstance(theirs, list) and isinstance(ours, list | tuple):
        pairs = zip(ours, theirs, strict=False)
        return len(ours) == len(theirs) and all(agrees(*pair, any_threshold) for pair in pairs)
    if isinstance(theirs, str) and theirs != "inf" and isinstance(ours, int | float | Fraction):
        value = Fraction(theirs.removeprefix("~"))
        if isinstance(ours, float):  # only a mistaken consumer has any
            return math.isclose(ours, value, rel_tol=1e-11, abs_tol=1e-14)
        return abs(ours - value) <= TIE + abs(value) * Fraction(theirs[0] == "~", 10**11)
    return ours == theirs


class Criteria:
    def __init__(self, given):
        self.given, self.options = given, given.get("options", {})
        self.criterion = given.get("criterion") or self.options.get("criterion", "gini")

    def number(self, text):
        return Fraction(text)

    def numbers(self, texts):
        return [self.number(text) for text in texts]

    def log2(self, x):
        return log2(x)

    def sign(self, x):
        return (x > TIE) - (x < -TIE)

    def shares(self, counts):
        return [count / sum(counts) for count in counts if count]

    def gini(self, counts):
        return 1 - sum(p * p for p in self.shares(counts))

    def entropy(self, counts):
        return -sum(p * self.log2(p) for p in self.shares(counts))

    def error(self, counts):
        return 1 - max(self.shares(counts))

    def impurity(self, counts, criterion):
        return getattr(self, "entropy" if criterion == "gain_ratio" else criterion)(counts)

    def child_impurity(self, table, criterion):
        total = sum(map(sum, table))
        return sum(sum(row) / total * self.impurity(row, criterion) for row in table if any(row))

    def gain(self, table, criterion):
        parent = [sum(column) for column in zip(*table, strict=True)]
        return self.impurity(parent, criterion) - self.child_impurity(table, criterion)

    def split_information(self, table):
        return self.entropy([sum(row) for row in table])

    def score(self, table, criterion):
        gain = self.gain(table, criterion)
        return gain / self.split_information(table) if criterion == "gain_ratio" else gain

    def task_impurity(self):
        return [self.impurity(self.numbers(self.given["counts"]), self.criterion)]

    def task_score(self):
        table = list(map(self.numbers, self.given["table"]))
        answer = {
            "child_impurity": self.child_impurity(table, self.criterion),
            "gain": self.gain(table, self.criterion),
        }
        if self.criterion == "gain_ratio":
            answer["split_information"] = self.split_information(table)
            answer["gain_ratio"] = self.score(table, self.criterion)
        return [answer]

    def task_compare(self):
        tables = [list(map(self.numbers, self.given[key])) for key in "ab"]
        a, b = (self.score(table, self.criterion) for table in tables)
        return [self.sign(a - b)]


class Geometry(Criteria):
    def length(self, normal):
        return sqrt(dot(normal, normal))

    def augmented(self, normal, threshold):
        return [*normal, -threshold]

    def is_oblique(self, normal):
        return sum(w != 0 for w in normal) >= 2

    def task_plane(self):
        normal, threshold = self.numbers(self.given["normal"]), self.number(self.given["threshold"])
        unit, distance = [w / self.length(normal) for w in normal], threshold / self.length(normal)
        answer = {
            "augmented": self.augmented(normal, threshold),
            "oblique": self.is_oblique(normal),
        }
        return [
            answer
            | {"unit_normal": unit, "distance": distance, "crossing": [distance * u for u in unit]}
        ]

    def task_component(self):
        normal = self.numbers(self.given["normal"])
        unit = [w / self.length(normal) for w in normal]
        component = dot(unit, self.numbers(self.given["point"]))
        return [{"component": component, "projection": [component * u for u in unit]}]

    def factor(self, normal):
        first, *others = [w for w in normal if w]
        return first / abs(first) if others else 1 / first

    def rescaled(self, threshold, strict, factor):
        return threshold * factor, strict != (factor < 0)

    def task_canonical_test(self):
        normal, threshold = self.numbers(self.given["normal"]), self.number(self.given["threshold"])
        factor = self.factor(normal)
        threshold, strict = self.rescaled(threshold, self.given["strict"], factor)
        normal = [w * factor for w in normal]
        return [{"normal": normal, "threshold": threshold, "strict": strict, "swapped": factor < 0}]

    def project(self, normal, x):
        used = [(w, value) for w, value in zip(normal, x, strict=True) if w]
        return None if any(value is None for _, value in used) else sum(w * v for w, v in used)

    def passes(self, value, threshold, strict):
        return value < threshold if strict else value <= threshold

    def cell(self, text, column):
        return self.number(text) if text is not None and self.kind(column) == "numeric" else text

    def kind(self, column):
        return self.given["columns"][column]["kind"] if "columns" in self.given else "numeric"

    def cells(self):
        return [[self.cell(text, j) for j, text in enumerate(row)] for row in self.given["rows"]]

    def task_sides(self):
        normal, threshold = self.numbers(self.given["normal"]), self.number(self.given["threshold"])
        values = [self.project(normal, x) for x in self.cells()]
        strict = self.given["strict"]
        return [[None if v is None else self.passes(v, threshold, strict) for v in values]]


class Splits(Geometry):
    def limit(self, name, default="0"):
        return self.number(self.options.get(name, default))

    def all_rows(self):
        labels = self.given["labels"]
        return list(
            map(
                Row,
                self.cells(),
                labels,
                self.numbers(self.given.get("weights", "1" * len(labels))),
            )
        )

    def root(self):
        return [row for row in self.all_rows() if row.weight]

    def counts(self, rows):
        classes = range(max(1, *self.given["labels"]) + 1)
        return [weight(row for row in rows if row.label == label) for label in classes]

    def table(self, candidate):
        return [self.counts(part) for part in candidate.parts]

    def features(self):
        """A normal for each numeric feature, and the index of each other column."""
        columns, features = range(len(self.given["rows"][0])), []
        for direction in self.options.get("directions", ["axes"]):
            if direction == "axes":
                axes = [tuple(int(i == j) for i in columns) for j in columns]
                features += [axes[j] if self.kind(j) == "numeric" else j for j in columns]
            else:
                normal = self.numbers(direction)
                features.append(tuple(w * self.factor(normal) for w in normal))
        return features

    def value(self, feature, row):
        return row.x[feature] if isinstance(feature, int) else self.project(feature, row.x)

    def in_order(self, feature, rows):
        return sorted(rows, key=lambda row: self.value(feature, row))

    def cuts(self, values, labels):
        return [i for i in range(1, len(values)) if values[i - 1] != values[i]]

    def threshold(self, below, above):
        return (below + above) / 2

    def numeric_divisions(self, normal, rows):
        rows = self.in_order(normal, rows)
        values = [self.value(normal, row) for row in rows]
        for i in self.cuts(values, [row.label for row in rows]):
            gap = values[i - 1 : i + 1]
            yield {"threshold": self.threshold(*gap), "between": gap}, [rows[:i], rows[i:]]

    def rule(self, column):
        kind = self.kind(column)
        return kind, self.options.get(f"{kind}_split", "binary")

    def groupings(self, column, present, rows):
        kind, rule = self.rule(column)
        if rule == "multiway":
            return [[[v] for v in self.given["columns"][column]["values"]]]
        if rule == "one_vs_rest":
            singles = present if len(present) > 2 else present[:1]
            return [[[v], [other for other in present if other != v]] for v in singles]
        if kind == "nominal":
            rights = [c for n in range(1, len(present)) for c in combinations(present[1:], n)]
            return [[[v for v in present if v not in right], list(right)] for right in rights]
        sizes = range(1, len(present) if rule == "intervals" else 2)
        cuts = [c for n in sizes for c in combinations(range(1, len(present)), n)]
        return [[present[a:b] for a, b in pairwise([0, *c, None])] for c in cuts]

    def present(self, column, rows):
        declared = self.given["columns"][column]["values"]
        return [v for v in declared if any(row.x[column] == v for row in rows)]

    def grouped_divisions(self, column, rows):
        present, place = self.present(column, rows), self.given["columns"][column]["values"].index
        groupings = self.groupings(column, present, rows) if len(present) > 1 else []
        for groups in sorted(groupings, key=lambda groups: [list(map(place, g)) for g in groups]):
            yield {"groups": groups}, [[r for r in rows if r.x[column] in g] for g in groups]

    def hosts(self, parts):
        """The children that the missing rows may join."""
        return [j for j, part in enumerate(parts) if part]

    def joined(self, parts, missing, host):
        return [part + missing * (j == host) for j, part in enumerate(parts)]

    def isolating(self, feature, known, missing):
        is_numeric = isinstance(feature, tuple)
        test = (
            {"threshold": "inf"} if is_numeric else {"groups": [self.present(feature, known), []]}
        )
        return [(test | {"missing": 1}, [known, missing])]

    def divisions(self, feature, rows):
        known = [row for row in rows if self.value(feature, row) is not None]
        missing = [row for row in rows if self.value(feature, row) is None]
        divide = self.grouped_divisions if isinstance(feature, int) else self.numeric_divisions
        if not (known and missing):
            return list(divide(feature, known))
        return [
            (test | {"missing": host}, self.joined(parts, missing, host))
            for test, parts in divide(feature, known)
            for host in self.hosts(parts)
        ] + self.isolating(feature, known, missing)

    def is_large_enough(self, part):
        share = self.limit("min_leaf_share")
        least = max(self.limit("min_leaf_weight"), share and share * weight(self.root()))
        return len(part) >= self.limit("min_leaf") and weight(part) >= least

    def candidates(self, feature, rows):
        if isinstance(feature, int):
            name = {"attribute": feature}
        else:
            name = (
                {"normal": feature} if self.is_oblique(feature) else {"attribute": feature.index(1)}
            )
        return [
            Candidate(feature, name | test, parts)
            for test, parts in self.divisions(feature, rows)
            if all(self.is_large_enough(part) for part in parts if part)
        ]

    def merit(self, candidate, criterion=None):
        return self.score(self.table(candidate), criterion or self.criterion)

    def best(self, candidates, criterion=None):
        scores = [self.merit(candidate, criterion) for candidate in candidates]
        return [
            c for c, s in zip(candidates, scores, strict=True) if not self.sign(s - max(scores))
        ]

    def winners(self, rows):
        lists = [found for feature in self.features() if (found := self.candidates(feature, rows))]
        first_step = self.options.get("threshold_criterion")
        if first_step is None or not lists:
            return self.best([candidate for found in lists for candidate in found])
        # Each feature offers any one of its optimal thresholds, and the best offer wins.
        offers = product(*(self.best(found, first_step) for found in lists))
        winners = [winner for offer in offers for winner in self.best(offer)]
        return [winner for i, winner in enumerate(winners) if winner not in winners[:i]]

    def task_split(self):
        winners = self.winners(self.root())
        return [w.test | {"table": self.table(w), "score": self.merit(w)} for w in winners] or [
            None
        ]


class Trees(Splits):
    def is_pure(self, rows):
        return len({row.label for row in rows}) == 1

    def is_too_deep(self, depth):
        return depth >= self.limit("max_depth", "1000")

    def is_too_small(self, rows):
        return len(rows) < self.limit("min_split", "2") or weight(rows) < self.limit(
            "min_split_weight"
        )

    def is_below(self, figure, name):
        return name in self.options and self.sign(figure - self.limit(name)) < 0

    def priority(self, candidate, rows):
        return self.merit(candidate) * weight(rows) / weight(self.root())

    def takes_zero_gain(self):
        return self.options.get("zero_gain", True)

    def splits(self, rows, depth, above):
        """The legal splits of a node, or none if it must stop. `above` are its ancestors'."""
        if not rows or self.is_pure(rows) or self.is_too_deep(depth) or self.is_too_small(rows):
            return []
        if self.is_below(self.impurity(self.counts(rows), self.criterion), "min_impurity"):
            return []
        return [
            winner
            for winner in self.winners(rows)
            if not self.is_below(self.merit(winner), "min_gain")
            and not self.is_below(self.priority(winner, rows), "min_weighted_gain")
            and (self.takes_zero_gain() or self.sign(self.merit(winner)))
        ]

    def majorities(self, rows):
        counts = self.counts(rows)
        return [label for label, count in enumerate(counts) if count == max(counts)]

    def labels(self, rows, parent):
        return self.majorities(rows or parent)

    def leaves_for(self, rows, parent):
        return [
            {"label": label, "counts": self.counts(rows)} for label in self.labels(rows, parent)
        ]

    def handed_down(self, candidate, rows):
        return candidate.parts

    def grown(self, rows, parent, above):
        trees = []
        for split in self.splits(rows, len(above), above):
            below = [
                self.grown(part, rows, [*above, split]) for part in self.handed_down(split, rows)
            ]
            trees += [split.test | {"children": list(children)} for children in product(*below)]
        return trees or self.leaves_for(rows, parent)

    def next_up(self, waiting):
        """Of (place, rows, split), oldest first, those that may be made next."""
        priorities = [self.priority(split, rows) for _, rows, split in waiting]
        return [
            w
            for w, p in zip(waiting, priorities, strict=True)
            if not self.sign(p - max(priorities))
        ]

    def best_first(self, made, frontier):
        """Each way to finish: the splits `made` by place, where a place is a path from the root."""
        waiting = [
            (p, rows, s) for p, rows in frontier.items() for s in self.splits(rows, len(p), [])
        ]
        if not waiting:
            yield made
        for place, _, split in self.next_up(waiting):
            rest = {p: rows for p, rows in frontier.items() if p != place}
            rest |= {(*place, j): part for j, part in enumerate(split.parts)}
            if len(rest) > self.limit("max_leaves"):
                yield made
            else:
                yield from self.best_first(made | {place: split}, rest)

    def assembled(self, made, place, rows, parent):
        if place not in made:
            return self.leaves_for(rows, parent)
        below = [
            self.assembled(made, (*place, j), p, rows) for j, p in enumerate(made[place].parts)
        ]
        return [made[place].test | {"children": list(children)} for children in product(*below)]

    def task_tree(self):
        rows = self.root()
        if "max_leaves" not in self.options:
            return list(map(flat, self.grown(rows, rows, [])))
        endings = self.best_first({}, {(): rows})
        trees = [tree for made in endings for tree in self.assembled(made, (), rows, rows)]
        return [flat(tree) for i, tree in enumerate(trees) if tree not in trees[:i]]


class Intervals(Criteria):
    def two_sided(self, level):
        return quantile((1 + level) / 2)

    def wilson(self, rate, n, z):
        """The roots p of n(rate − p)² = z²p(1 − p)."""
        a, b, c = n + z * z, -2 * n * rate - z * z, n * rate * rate
        return [(-b + side * sqrt(b * b - 4 * a * c)) / (2 * a) for side in (-1, 1)]

    def task_interval(self):
        accuracy, n, level = self.numbers(
            self.given[key] for key in ("accuracy", "records", "level")
        )
        return [self.wilson(accuracy, n, self.two_sided(level))]

    def blend(self, out_of_bag, on_all_rows):
        return Fraction("0.632") * out_of_bag + Fraction("0.368") * on_all_rows

    def task_bootstrap(self):
        samples = self.numbers(self.given["out_of_bag"])
        return [self.blend(sum(samples) / len(samples), self.number(self.given["on_all_rows"]))]


@cache
def binomial_rate(n, e, confidence):
    """The p at which P(X ≤ e) = 1 − I_p(e + 1, n − e) falls to the confidence, by bisection."""
    low, high = 0.0, 1.0
    while e < n and low < (p := (low + high) / 2) < high:
        chance = 1 - mpmath.betainc(e + 1, float(n - e), 0, p, regularized=True)
        low, high = (p, high) if chance > float(confidence) else (low, p)
    return Fraction(high)


class Bounds(Intervals):
    def table_quantile(self, confidence):
        levels = self.numbers(["0", ".001", ".005", ".01", ".05", ".1", ".2", ".4", "1"])
        zs = self.numbers(["4", "3.09", "2.58", "2.33", "1.65", "1.28", ".84", ".25", "0"])
        i = next(i for i, level in enumerate(levels) if level >= confidence)
        return zs[i - 1] + (zs[i] - zs[i - 1]) * (confidence - levels[i - 1]) / (
            levels[i] - levels[i - 1]
        )

    def corrected(self, n, e, z):
        return n * self.wilson((e + Fraction(1, 2)) / n, n, z)[1] - e

    def added(self, n, e, confidence, z, when_full):
        if e < 1:
            base = n * (1 - fraction(real(confidence) ** real(1 / n)))
            return base + e * (self.added(n, 1, confidence, z, when_full) - base)
        return when_full(n - e) if e + Fraction(1, 2) >= n else self.corrected(n, e, z)

    def bound_binomial(self, n, e, confidence):
        low = binomial_rate(n, int(e), confidence)
        return n * (low + (e % 1 and e % 1 * (binomial_rate(n, int(e) + 1, confidence) - low)))

    def bound_wilson(self, n, e, confidence):
        return n * self.wilson(e / n, n, self.two_sided(1 - confidence))[1]

    def bound_c45(self, n, e, confidence):
        z = self.table_quantile(confidence)
        return e + self.added(n, e, confidence, z, lambda rest: Fraction("0.67") * rest)

    def bound_j48(self, n, e, confidence):
        if confidence > Fraction(1, 2):
            return e
        return e + self.added(n, e, confidence, quantile(1 - confidence), lambda rest: max(rest, 0))

    def bound(self, name, n, e, confidence):
        return getattr(self, f"bound_{name}")(n, e, confidence) if n else 0

    def task_bound(self):
        figures = self.numbers(self.given[key] for key in ("weight", "errors", "confidence"))
        return [self.bound(self.given["bound"], *figures)]


class Consumer(Trees, Bounds):
    """The above, and pruning."""

    def charged(self, leaf_count):
        return leaf_count

    def task_pessimistic(self):
        keys = ("errors", "leaves", "records", "penalty")
        errors, leaf_count, n, penalty = self.numbers(self.given[key] for key in keys)
        return [(errors + penalty * self.charged(leaf_count)) / n]

    def routed(self, node, rows):
        if "groups" in node:
            return [
                [r for r in rows if r.x[node["attribute"]] in group] for group in node["groups"]
            ]
        left = [r for r in rows if r.x[node["attribute"]] <= self.number(node["threshold"])]
        return [left, [r for r in rows if r not in left]]

    def below(self, node, rows):
        return list(zip(node["children"], self.routed(node, rows), strict=True))

    def as_leaf(self, node):
        return {"label": node.get("label")}

    def leaf_cost(self, leaf, rows):
        method, counts = self.options["prune"], self.counts(rows)
        if method == "reduced_error":
            return sum(counts) - counts[leaf["label"]]
        n, errors = sum(counts), sum(counts) - max(counts)
        if method == "pessimistic":
            return errors + self.limit("penalty")
        return self.bound(self.options["bound"], n, errors, self.limit("confidence"))

    def cost(self, node, rows):
        if "children" not in node:
            return self.leaf_cost(node, rows)
        return sum(self.cost(*pair) for pair in self.below(node, rows))

    def prefers_smaller(self, smaller, larger):
        return self.sign(smaller - larger) <= 0

    def raised(self, node, rows):
        """The child that may replace a node, if any."""
        pairs = reversed(self.below(node, rows))
        return (
            max(pairs, key=lambda pair: weight(pair[1]))[0] if self.options.get("raising") else None
        )

    def cost_if_raised(self, child, node, rows):
        return self.cost(child, rows)

    def after_raising(self, child, rows):
        return self.bottom_up(child, rows)

    def bottom_up(self, node, rows):
        if "children" not in node:
            return node
        node = node | {"children": [self.bottom_up(*pair) for pair in self.below(node, rows)]}
        leaf, child, kept = self.as_leaf(node), self.raised(node, rows), self.cost(node, rows)
        lifted = kept if child is None else self.cost_if_raised(child, node, rows)
        if self.prefers_smaller(self.cost(leaf, rows), min(kept, lifted)):
            return leaf
        if child is not None and self.prefers_smaller(lifted, kept):
            return self.after_raising(child, rows)
        return node

    def risk_criterion(self):
        by_errors = self.options.get("risk") == "errors"
        return self.given.get("risk") or ("error" if by_errors else self.criterion)

    def risk(self, rows):
        share = weight(rows) / weight(self.root())
        return share * self.impurity(self.counts(rows), self.risk_criterion()) if rows else 0

    def subtrees(self, node, rows):
        """Every subtree with the same root, as (leaves, risk, tree)."""
        found = [(1, self.risk(rows), {})]
        if "children" in node:
            for choice in product(*(self.subtrees(*pair) for pair in self.below(node, rows))):
                sizes, risks, children = zip(*choice, strict=True)
                found.append((sum(sizes), sum(risks), node | {"children": list(children)}))
        return found

    def optimal(self, subtrees, alpha):
        """The smallest subtree of least cost."""
        least = min(risk + alpha * size for size, risk, _ in subtrees)
        fits = [each for each in subtrees if not self.sign(each[1] + alpha * each[0] - least)]
        return min(fits, key=lambda each: each[0])

    def relabelled(self, node, rows, parent):
        if "children" in node:
            test = {key: value for key, value in node.items() if key != "label"}
            below = [self.relabelled(*pair, rows) for pair in self.below(node, rows)]
            return [test | {"children": list(children)} for children in product(*below)]
        if self.options["prune"] == "reduced_error":
            return [node | {"counts": self.counts(rows)}]
        return self.leaves_for(rows, parent)

    def task_pruned(self):
        tree, rows = nested(self.given["tree"]), self.root()
        if self.options["prune"] == "ccp":
            tree = self.optimal(self.subtrees(tree, rows), self.limit("alpha"))[2]
        else:
            tree = self.bottom_up(tree, rows)
        return list(map(flat, self.relabelled(tree, rows, rows)))

    def task_path(self):
        """Follow the lower envelope of the lines R(T) + α·|T|."""
        subtrees, alpha, steps = self.subtrees(nested(self.given["tree"]), self.root()), 0, []
        while alpha is not None:
            size, risk, _ = self.optimal(subtrees, alpha)
            steps.append({"alpha": alpha, "leaves": size, "risk": risk})
            alpha = min(((r - risk) / (size - s) for s, r, _ in subtrees if s < size), default=None)
        return [steps]


def answers(vector, consumer=Consumer):
    return getattr(consumer(vector["input"]), f"task_{vector['task']}")()
