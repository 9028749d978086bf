"""Each mistake that the vectors name, as a change to one or two of the consumer's rules."""

import math
from array import array
from fractions import Fraction
from itertools import pairwise

from tests.vectors.consumer import (
    Consumer,
    agrees,
    answers,
    dot,
    leaves,
    log2,
    nested,
    quantile,
    sqrt,
    weight,
)

C = Consumer
MISTAKES = {}


def mistake(name, **rules):
    MISTAKES[name] = type("Mistaken", (Consumer,), rules)


def ignoring(*names):
    def start(self, given):
        C.__init__(self, given)
        self.options = {key: value for key, value in self.options.items() if key not in names}

    return start


def is_caught(vector, name):
    """A crash, or an illegal answer; or, under a clause on ties, one that is not canonical."""
    try:
        ours = answers(vector, MISTAKES[name] if name else Consumer)[0]
    except (ArithmeticError, ValueError):
        return True
    if any(clause.startswith("TIE-") for clause in vector["clauses"]):
        return not agrees(ours, vector["answer"])
    legal = [vector["answer"], *vector["also_legal"]]
    return not any(agrees(ours, theirs, any_threshold=True) for theirs in legal)


# Arithmetic

mistake(
    "doubles",
    number=lambda s, text: float(Fraction(text)),
    log2=lambda s, x: float(log2(x)),
    sign=lambda s, x: (x > 0) - (x < 0),
)
mistake("score-tolerance", sign=lambda s, x: (x > 1e-9) - (x < -1e-9))
mistake("tie-taken-as-order", sign=lambda s, x: C.sign(s, x) or -1)
mistake("whole-counts", shares=lambda s, c: C.shares(s, [Fraction(int(n)) for n in c]))
mistake("squares-overflow", gini=lambda s, c: 1 - sum(n * n % 2**32 for n in c) / sum(c) ** 2)

# Criteria

mistake("entropy-in-nats", log2=lambda s, x: math.log(x))
mistake("entropy-in-base-c", entropy=lambda s, c: C.entropy(s, c) / log2(len(c)))
mistake("log-of-zero", entropy=lambda s, c: -sum(n / sum(c) * math.log2(n / sum(c)) for n in c))
mistake("two-class-gini", gini=lambda s, c: C.gini(s, [c[0], sum(c[1:])]))
mistake("unbiased-gini", gini=lambda s, c: C.gini(s, c) * sum(c) / (sum(c) - 1))
mistake("error-is-least-share", error=lambda s, c: min(s.shares(c)))
mistake("error-is-a-count", error=lambda s, c: sum(c) - max(c))
mistake(
    "two-class-range",
    impurity=lambda s, c, k: min(C.impurity(s, c, k), 1 if k == "entropy" else Fraction(1, 2)),
)
mistake(
    "children-unweighted",
    child_impurity=lambda s, t, k: sum(s.impurity(row, k) for row in t if any(row)) / len(t),
)
mistake(
    "empty-child-scored",
    child_impurity=lambda s, t, k: C.child_impurity(s, t, k) + sum(0 / sum(row) for row in t),
)
mistake("two-children-only", child_impurity=lambda s, t, k: C.child_impurity(s, t[:2], k))
mistake(
    "split-information-over-classes",
    split_information=lambda s, t: s.entropy([*map(sum, zip(*t, strict=True))]),
)
mistake("split-information-is-log-k", split_information=lambda s, t: log2(len(t)))
mistake("rounded-early", impurity=lambda s, c, k: round(C.impurity(s, c, k), 3))
mistake("gain-for-gain-ratio", score=lambda s, t, k: s.gain(t, k))
mistake(
    "criteria-interchanged", score=lambda s, t, k: s.gain(t, "entropy" if k == "gini" else "gini")
)

# Splits

mistake("cut-inside-a-run", cuts=lambda s, v, y: range(1, len(v)))
mistake("first-cut-skipped", cuts=lambda s, v, y: C.cuts(s, v, y)[1:])
mistake("last-cut-skipped", cuts=lambda s, v, y: C.cuts(s, v, y)[:-1])
mistake(
    "class-boundaries-only", cuts=lambda s, v, y: [i for i in C.cuts(s, v, y) if y[i - 1] != y[i]]
)
mistake(
    "value-tolerance", cuts=lambda s, v, y: [i for i in C.cuts(s, v, y) if v[i] - v[i - 1] > 1e-7]
)
mistake(
    "cuts-on-a-grid",
    cuts=lambda s, v, y: [
        i
        for i in C.cuts(s, v, y)
        if any(v[i - 1] <= v[0] + (v[-1] - v[0]) * k / 4 < v[i] for k in (1, 2, 3))
    ],
)
mistake("values-in-float32", cell=lambda s, text, j: Fraction(array("f", [float(text)])[0]))
mistake(
    "sorted-as-text",
    in_order=lambda s, f, rows: sorted(rows, key=lambda r: str(float(s.value(f, r)))),
)
mistake("midpoint-in-doubles", threshold=lambda s, a, b: (float(a) + float(b)) / 2)
mistake("midpoint-in-float32", threshold=lambda s, a, b: array("f", [a + b])[0] / 2)
mistake(
    "strict-at-midpoint",
    threshold=lambda s, a, b: math.nextafter((float(a) + float(b)) / 2, -math.inf),
)
mistake("threshold-at-upper-value", threshold=lambda s, a, b: b)
mistake("threshold-at-lower-value", threshold=lambda s, a, b: a)
mistake("last-of-the-ties", winners=lambda s, rows: C.winners(s, rows)[::-1])
mistake("last-column-unused", features=lambda s: C.features(s)[:-1])
mistake(
    "weights-ignored",
    merit=lambda s, c, k=None: C.merit(
        s, c._replace(parts=[[r._replace(weight=Fraction(1)) for r in p] for p in c.parts]), k
    ),
)
mistake(
    "zero-weight-rows-kept",
    root=C.all_rows,
    candidates=lambda s, f, rows: [
        c for c in C.candidates(s, f, rows) if all(map(weight, c.parts))
    ],
)
mistake("leaf-size-ignored", is_large_enough=lambda s, part: True)
mistake("leaf-size-strict", is_large_enough=lambda s, part: C.is_large_enough(s, part[1:]))
mistake("leaf-size-by-weight", is_large_enough=lambda s, part: weight(part) >= s.limit("min_leaf"))
mistake(
    "leaf-size-after-search",
    is_large_enough=lambda s, part: True,
    winners=lambda s, rows: [
        w for w in C.winners(s, rows) if all(C.is_large_enough(s, p) for p in w.parts)
    ],
)
mistake("multiway-as-binary", rule=lambda s, j: (s.kind(j), "binary"))
mistake("single-values-only", rule=lambda s, j: (s.kind(j), "one_vs_rest"))
mistake("any-subset-for-one-value", rule=lambda s, j: ("nominal", "binary"))
mistake("nominal-as-ordinal", rule=lambda s, j: ("ordinal", "binary"))
mistake("ordinal-as-nominal", rule=lambda s, j: ("nominal", "binary"))
mistake("ordinal-in-sorted-order", present=lambda s, j, rows: sorted(C.present(s, j, rows)))
mistake("intervals-as-one-cut", rule=lambda s, j: ("ordinal", "binary"))
mistake("last-grouping-skipped", groupings=lambda s, *args: C.groupings(s, *args)[:-1])
mistake("missing-always-left", hosts=lambda s, parts: [0])
mistake("missing-always-right", hosts=lambda s, parts: [len(parts) - 1])
mistake("missing-to-heaviest", hosts=lambda s, parts: [parts.index(max(parts, key=weight))])
mistake(
    "missing-rows-unscored",
    merit=lambda s, c, k=None: C.merit(
        s,
        c._replace(parts=[[r for r in p if s.value(c.feature, r) is not None] for p in c.parts]),
        k,
    ),
)
mistake("missing-never-isolated", isolating=lambda s, *args: [])
mistake("threshold-criterion-ignored", __init__=ignoring("threshold_criterion"))


def first_peak(self, feature, rows):
    found = C.candidates(self, feature, rows)
    return next(([a] for a, b in pairwise(found) if self.merit(b) < self.merit(a)), found[-1:])


def cuts_by_first_class(self, column, present, rows):
    def share(value):
        return (counts := self.counts([r for r in rows if r.x[column] == value]))[0] / sum(counts)

    order = sorted(present, key=share)
    prefixes = [set(order[:i]) for i in range(len(order))]
    return [
        g
        for g in C.groupings(self, column, present, rows)
        if any(set(side) in prefixes for side in g)
    ]


def carried_information(self, rows):
    found, total, ratios = [c for f in self.features() for c in self.candidates(f, rows)], 0, []
    for table in map(self.table, found):
        total += self.split_information(table)
        ratios.append(self.gain(table, "entropy") / total)
    return [found[ratios.index(max(ratios))]]


mistake("first-peak", candidates=first_peak)
mistake("two-class-shortcut", groupings=cuts_by_first_class)
mistake("split-information-carried-over", winners=carried_information)

# Trees

mistake("stops-at-zero-gain", takes_zero_gain=lambda s: False)
mistake("zero-gain-option-ignored", __init__=ignoring("zero_gain"))
mistake("pure-node-split", is_pure=lambda s, rows: False)
mistake("nearly-pure-is-pure", is_pure=lambda s, rows: s.gini(s.counts(rows)) <= 2**-52)
mistake("empty-leaf-takes-first-class", labels=lambda s, rows, parent: s.majorities(rows))
mistake(
    "stuck-leaf-takes-parent",
    labels=lambda s, rows, parent: s.majorities(rows if s.is_pure(rows) else parent),
)
mistake(
    "majority-by-rows",
    majorities=lambda s, rows: C.majorities(s, [r._replace(weight=1) for r in rows]),
)
mistake("label-of-first-row", majorities=lambda s, rows: [rows[0].label])
mistake("depth-from-one", is_too_deep=lambda s, depth: C.is_too_deep(s, depth + 1))
mistake("one-level-too-deep", is_too_deep=lambda s, depth: C.is_too_deep(s, depth - 1))
mistake("node-size-strict", is_too_small=lambda s, rows: C.is_too_small(s, rows[1:]))
mistake("node-size-by-weight", is_too_small=lambda s, rows: weight(rows) < s.limit("min_split"))
mistake(
    "stops-at-the-limit",
    is_below=lambda s, x, name: name in s.options and s.sign(x - s.limit(name)) <= 0,
)
mistake(
    "slack-at-the-limit", is_below=lambda s, x, name: C.is_below(s, x + Fraction(1, 2**52), name)
)
mistake("gain-not-weighted", priority=lambda s, split, rows: s.merit(split))
mistake("budget-spent-in-order", next_up=lambda s, waiting: [min(waiting, key=lambda w: w[0])])
mistake(
    "missing-rows-in-every-child",
    handed_down=lambda s, c, rows: [
        p + [r for r in rows if r not in p and s.value(c.feature, r) is None] for p in c.parts
    ],
    is_too_deep=lambda s, depth: depth > 3,
)
mistake(
    "missing-rows-dropped",
    handed_down=lambda s, c, rows: [
        [r for r in p if s.value(c.feature, r) is not None] for p in c.parts
    ],
)


def restricted(keeps):
    """Growth in which a candidate must pass `keeps`, given the splits above it."""

    def splits(self, rows, depth, above):
        self.above = above
        return C.splits(self, rows, depth, above)

    def candidates(self, feature, rows):
        return [c for c in C.candidates(self, feature, rows) if not self.above or keeps(self, c)]

    return {"splits": splits, "candidates": candidates}


def is_best_at_root(self, candidate):
    best = self.best(C.candidates(self, candidate.feature, self.root()))[0]
    below, above = candidate.test["between"]
    return below <= best.test["threshold"] < above


mistake(
    "feature-used-once", **restricted(lambda s, c: all(c.feature != a.feature for a in s.above))
)
mistake("normal-chosen-once", **restricted(lambda s, c: c.feature == s.above[0].feature))
mistake("thresholds-from-the-root", **restricted(is_best_at_root))

# Hyperplanes

mistake("threshold-keeps-its-sign", augmented=lambda s, w, t: [*w, t])
mistake(
    "unit-over-all-weights",
    length=lambda s, w: sqrt(dot(w, w) + s.number(s.given["threshold"]) ** 2),
)
mistake("oblique-from-one-weight", is_oblique=lambda s, w: any(w))
mistake("oblique-needs-every-weight", is_oblique=lambda s, w: all(w))
mistake("normal-taken-as-unit", length=lambda s, w: 1)
mistake("length-as-a-sum", length=lambda s, w: sum(map(abs, w)))
mistake("negation-keeps-equality", rescaled=lambda s, t, strict, f: (t * f, strict))
mistake("threshold-not-rescaled", rescaled=lambda s, t, strict, f: (t, strict != (f < 0)))
mistake("normal-not-negated", factor=lambda s, w: abs(C.factor(s, w)))
mistake("equality-on-the-wrong-side", passes=lambda s, v, t, strict: C.passes(s, v, t, not strict))
mistake(
    "side-tolerance", passes=lambda s, v, t, strict: C.passes(s, v, t + Fraction(1, 10**9), strict)
)
mistake("missing-as-zero", project=lambda s, w, x: dot(w, [v or 0 for v in x]))
mistake("unused-column-missing", project=lambda s, w, x: None if None in x else dot(w, x))
mistake("normal-rounded", project=lambda s, w, x: dot([round(v, 3) for v in w], x))
mistake("first-normal-only", features=lambda s: C.features(s)[:1])
mistake("axes-dropped", features=lambda s: [f for f in C.features(s) if s.is_oblique(f)])
mistake(
    "axes-always-added",
    __init__=lambda s, g: C.__init__(
        s, g | {"options": g["options"] | {"directions": ["axes", *g["options"]["directions"]]}}
    ),
)

# Intervals and bounds

mistake(
    "wald-interval",
    wilson=lambda s, p, n, z: [p + side * z * sqrt(p * (1 - p) / n) for side in (-1, 1)],
)
mistake("one-sided-quantile", two_sided=lambda s, level: quantile(level))
mistake(
    "negative-quantile",
    two_sided=lambda s, level: quantile((1 - level) / 2),
    wilson=lambda s, p, n, z: C.wilson(s, p, n, z)[:: 1 if z > 0 else -1],
)
mistake("quantile-rounded", two_sided=lambda s, level: round(C.two_sided(s, level), 2))
mistake("level-fixed-at-95", two_sided=lambda s, level: C.two_sided(s, Fraction("0.95")))
mistake("bootstrap-weights-swapped", blend=lambda s, a, b: C.blend(s, b, a))
mistake("bootstrap-of-error-rates", blend=lambda s, a, b: C.blend(s, 1 - a, b))
mistake("bootstrap-weight-unrounded", blend=lambda s, a, b: a + (b - a) / math.e)
mistake("lower-limit", wilson=lambda s, p, n, z: C.wilson(s, p, n, z)[::-1])
mistake("binomial-as-c45", bound_binomial=C.bound_c45)
mistake(
    "bound-as-plain-wilson",
    bound=lambda s, name, n, e, cf: n and n * s.wilson(e / n, n, quantile(1 - cf))[1],
)
mistake("c45-with-true-quantile", table_quantile=lambda s, cf: quantile(1 - cf))
mistake("j48-as-c45", bound_j48=C.bound_c45)
mistake("c45-as-j48", bound_c45=C.bound_j48)
mistake("half-error-omitted", corrected=lambda s, n, e, z: n * s.wilson(e / n, n, z)[1] - e)
mistake("whole-errors", bound=lambda s, name, n, e, cf: C.bound(s, name, n, Fraction(int(e)), cf))
mistake("confidence-inverted", bound=lambda s, name, n, e, cf: C.bound(s, name, n, e, 1 - cf))

# Pruning

mistake("penalty-for-each-node", charged=lambda s, k: 2 * k - 1)
mistake("penalty-for-each-split", charged=lambda s, k: k - 1)
mistake(
    "empty-leaves-free", leaf_cost=lambda s, leaf, rows: C.leaf_cost(s, leaf, rows) if rows else 0
)
mistake("training-errors-only", leaf_cost=lambda s, leaf, rows: weight(rows) - max(s.counts(rows)))
mistake(
    "ties-keep",
    prefers_smaller=lambda s, a, b: s.sign(a - b) < 0,
    optimal=lambda s, trees, alpha: C.optimal(s, trees, alpha - Fraction(1, 10**30)),
)
mistake("never-raises", raised=lambda s, node, rows: None)
mistake("raises-the-first-child", raised=lambda s, node, rows: node["children"][0])
mistake(
    "raising-forgets-other-rows",
    cost_if_raised=lambda s, child, node, rows: s.cost(
        *next(p for p in s.below(node, rows) if p[0] is child)
    ),
)
mistake("raised-not-pruned-again", after_raising=lambda s, child, rows: child)
mistake(
    "relabelled-on-held-out-rows",
    leaf_cost=lambda s, leaf, rows: weight(rows) - max(s.counts(rows)),
)
mistake(
    "unreached-subtree-kept",
    bottom_up=lambda s, node, rows: C.bottom_up(s, node, rows) if rows else node,
)
mistake(
    "other-risk", risk_criterion=lambda s: "gini" if C.risk_criterion(s) == "error" else "error"
)
mistake("risk-as-a-count", risk=lambda s, rows: C.risk(s, rows) * weight(s.root()))


def top_down(self, node, rows):
    leaf = self.as_leaf(node)
    if "children" not in node or self.prefers_smaller(self.cost(leaf, rows), self.cost(node, rows)):
        return leaf
    return node | {"children": [top_down(self, *pair) for pair in self.below(node, rows)]}


def one_step_ahead(self, node, rows):
    stump = node | {"children": [{} for _ in node["children"]]} if "children" in node else {}
    if self.prefers_smaller(self.cost({}, rows), self.cost(stump, rows)):
        return {}
    return node | {"children": [one_step_ahead(self, *pair) for pair in self.below(node, rows)]}


def by_vote_of_leaves(self, rows, parent):
    """The label that most of the unpruned leaves with these rows have."""
    tree = C(self.given).relabelled(nested(self.given["tree"]), rows, rows)[0]
    votes = [leaf["label"] for leaf in leaves(tree) if any(leaf["counts"])]
    return [max(sorted(set(votes)), key=votes.count, default=0)]


def weakest_links(strength, *, together=True, twigs_only=False):
    """The sequence by cutting links, where `strength` takes the risk saved and the leaves."""

    def links(self, node, rows):
        if "children" not in node:
            return []
        size, risk, _ = self.subtrees(node, rows)[-1]
        is_open = size == len(node["children"]) or not twigs_only
        own = [(strength(self.risk(rows) - risk, size), node)] * is_open
        return own + [link for pair in self.below(node, rows) for link in links(self, *pair)]

    def task_path(self):
        tree, rows, alpha, steps = nested(self.given["tree"]), self.root(), 0, []
        while True:
            size, risk, _ = self.subtrees(tree, rows)[-1]
            steps = [step for step in steps if not together or step["alpha"] != alpha]
            steps.append({"alpha": alpha, "leaves": size, "risk": risk})
            if size == 1:
                return [steps]
            alpha, weakest = min(links(self, tree, rows), key=lambda link: link[0])
            weakest.clear()

    return task_path


mistake("pruned-top-down", bottom_up=top_down)
mistake("looks-one-step-ahead", bottom_up=one_step_ahead)
mistake("majority-of-leaves", labels=by_vote_of_leaves)
mistake("strength-over-all-leaves", task_path=weakest_links(lambda saved, size: saved / size))
mistake(
    "tied-links-apart",
    task_path=weakest_links(lambda saved, size: saved / (size - 1), together=False),
)
mistake(
    "lowest-links-only",
    task_path=weakest_links(lambda saved, size: saved / (size - 1), twigs_only=True),
)
