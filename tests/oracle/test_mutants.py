"""Mutants of real trees under every dialect and pruner, against a brute force."""

import random
from collections import Counter
from dataclasses import replace
from statistics import NormalDist

import pytest

import exactree as et
from exactree.builder import build_tree, by_value, cut, leaf
from exactree.data import Attribute, Schema, conformed
from exactree.tree import Grouping, Leaf
from tests.oracle import brute
from tests.oracle.brute import LETTERS, Case, Rules, by_estimate, cost_complexity, pessimistic

pytestmark = pytest.mark.clause("AUD-9", "TIED-1", "TIED-2", "TIED-3", "TIED-4", "TIED-5", "TIED-6")

NORMALS = (*brute.AXES, (1, 1))  # given, as no brute force shares an estimated normal's last bit
OBLIQUE = {"directions": [list(w) for w in NORMALS]}
HUNT, CART = Rules(nominal="multiway"), Rules(nominal="binary")
ID3, TSDT = replace(HUNT, criterion="entropy"), Rules(normals=NORMALS, min_leaf=2, zero_gain=False)
RPART, SMALL = Rules(zero_gain=False, min_split=3), {"min_split": 3, "min_leaf": 1}
C45 = Rules("c45", nominal="multiway", collapses=True)
J48 = replace(C45, criterion="j48")
BINOMIAL = by_estimate(brute.binomial)
C45_BOUND = by_estimate(brute.quinlans_bound(0.6925), 0.1)
J48_BOUND = by_estimate(brute.quinlans_bound(NormalDist().inv_cdf(0.75)), 0.100001)
BY_ERRORS, RAISING = cost_complexity(0.043, "errors"), {"raises": True}

# A dialect and its options; the same rules for the brute force, with their pruner and any changes.
SETTINGS = [
    ("hunt", {}, HUNT, None, {}),
    ("hunt", {"penalty": 0.45}, HUNT, pessimistic(0.45), {}),
    ("hunt", {"penalty": 0.3, "raising": True}, HUNT, pessimistic(0.3), RAISING),
    ("id3", {}, ID3, None, {}),
    ("id3", {"bound": "wilson", "raising": False}, ID3, by_estimate(brute.wilson), {}),
    ("id3", {"alpha": 0.07, "risk": "impurity"}, ID3, cost_complexity(0.07, "entropy"), {}),
    ("cart", {}, CART, None, {}),
    ("cart", {"alpha": 0.043}, CART, BY_ERRORS, {}),
    ("cart", {"alpha": 0.043, "max_leaves": 4}, CART, BY_ERRORS, {"max_leaves": 4}),
    ("cart", {"merge_leaves": True, "min_leaf": 2}, CART, brute.merged, {"min_leaf": 2}),
    ("cart", {"prune": "ccp"}, CART, cost_complexity(None, "errors"), {}),
    ("cart", {"prune": "reduced_error"}, Rules(), brute.reduced_error, {}),
    ("cart", {"prune": "ebp"}, Rules(), BINOMIAL, RAISING),
    ("paper", OBLIQUE, Rules(normals=NORMALS), BINOMIAL, RAISING),
    ("tsdt", OBLIQUE | {"alpha": 0.043}, TSDT, BY_ERRORS, {}),
    ("sklearn", {"max_leaves": 4}, Rules(max_leaves=4), None, {}),
    ("sklearn", {"alpha": 0.037}, Rules(), cost_complexity(0.037, "gini"), {}),
    ("c45", {}, C45, C45_BOUND, RAISING),
    ("c45", {"prune": "none"}, C45, None, {}),
    ("j48", {}, J48, J48_BOUND, RAISING),
    ("j48", {"raising": False}, J48, J48_BOUND, {}),
    ("j48", {"prune": "none"}, J48, None, {}),
    ("rpart", SMALL | {"cp": 0.09}, RPART, brute.complexity_parameter(0.09), {}),
    ("rpart", SMALL | {"prune_cp": 0.13}, RPART, brute.complexity_parameter(0.01, 0.13), {}),
]


def table(source, rules):
    """Rows whose class follows their columns, but for some noise."""
    size = source.randint(18, 30) if rules.collapses else source.randint(10, 15)
    X = [[source.randrange(4), source.randrange(4), source.choice(LETTERS)] for _ in range(size)]
    y = [
        source.randrange(3) if source.random() < 0.3 else ((a > 1) + (b > 0 and v != "p")) % 3
        for a, b, v in X
    ]
    attributes = Attribute("a"), Attribute("b"), Attribute("v", "nominal", tuple(LETTERS))
    width = 3 if rules.nominal else 2
    return conformed(Schema(attributes[:width], (0, 1, 2)), [row[:width] for row in X], y)


def records_of(data, first=0):
    """A last value, which no test reads, tells equal rows apart."""
    pairs = enumerate(zip(data.table.rows(), data.y, strict=True), first)
    return [((*values, number), label) for number, (values, label) in pairs]


def plain(tree, index=0):
    node = tree.nodes[index]
    if isinstance(node, Leaf):
        return node.label, None, ()
    if isinstance(test := node.test, Grouping):
        written = 2, tuple("".join(LETTERS[v] for v in group) for group in test.groups)
    else:
        terms = dict(test.normal.terms)
        written = (int(terms.get(0, 0)), int(terms.get(1, 0))), float(test.threshold)
    return node.label, written, tuple(plain(tree, child) for child in node.children)


def relabelled(tree, records, parent):
    pairs = zip(tree[2], brute.divide(tree[1], records), strict=True) if tree[1] else ()
    children = tuple(relabelled(*pair, records or parent) for pair in pairs)
    return brute.majorities(records or parent)[0], tree[1], children


def sketch(tree, records):
    label, test, children = tree
    figures = {"counts": dict(brute.counts(records)), "rows": len(records)}
    if test is None:
        return leaf(label, **figures)
    below = list(map(sketch, children, brute.divide(test, records)))
    if isinstance(test[0], int):
        return by_value(2, zip(map(tuple, test[1]), below, strict=True), label=label, **figures)
    return cut(test[0], test[1], *below, label=label, **figures)


def nodes(tree, records, path=()):
    yield path, tree, records
    for j, part in enumerate(brute.divide(tree[1], records) if tree[1] else ()):
        yield from nodes(tree[2][j], part, (*path, j))


def with_node(tree, path, new):
    if not path:
        return new
    below = list(tree[2])
    below[path[0]] = with_node(below[path[0]], path[1:], new)
    return tree[0], tree[1], tuple(below)


def mutants(tree, case, source):
    """One of each kind, with whether its labels are majorities."""
    every, root = list(nodes(tree, case.records)), case.records
    changes = []
    for kind in ("move", "swap", "cut", "graft", "regrow"):
        is_for_leaves = kind in ("graft", "regrow")
        fitting = [n for n in every if n[2] and (n[1][1] is None) == is_for_leaves]
        if kind in ("move", "swap"):
            fitting = [n for n in fitting if not isinstance(n[1][1][0], int)]
        if not fitting:
            continue
        path, (label, test, children), records = source.choice(fitting)
        if kind == "move":
            new = label, (test[0], test[1] + source.choice([-1, 1])), children
        elif kind == "swap":
            other = source.choice([w for w in case.rules.normals if w != test[0]])
            new = label, (other, test[1]), children
        elif kind == "graft":
            test = source.choice(case.rules.normals), source.randrange(3) + 0.5
            new = label, test, ((label, None, ()),) * 2
        else:
            new = (label, None, ()) if kind == "cut" else source.choice(case.grown(records, root))
        changes.append((relabelled(with_node(tree, path, new), root, root), True))
    path, _, records = source.choice([n for n in every if n[2] and n[1][1] is None])
    wrong = [label for label in range(3) if label not in brute.majorities(records)]
    return changes + [(with_node(tree, path, (label, None, ())), False) for label in wrong[:1]]


def judged(seed):
    """For a real tree, another legal one, and their mutants: the truth, and the audit's verdict."""
    source = random.Random(seed)
    name, options, rules, prune, changes = SETTINGS[seed % len(SETTINGS)]
    rules = replace(rules, prune=prune, **changes)
    data = table(source, rules)
    real, dialect = et.fit(data, dialect=name, **options), et.resolve(name, **options)
    growing, held = dialect.pruning.divide(data, 0) if dialect.pruning else (data, data)
    records, held_out = records_of(growing), [] if held is data else records_of(held, 100)
    strict, free = (Case(rules, records, held_out, free) for free in (False, True))
    legal, possible = strict.legal(), set(map(free.outline, free.legal()))
    if options.get("prune") == "ccp":  # only our own α is known to be legal
        legal = [plain(real)]
    sure = set(map(strict.outline, legal))
    assert strict.outline(plain(real)) in sure, seed
    starts = [relabelled(tree, records, records) for tree in (plain(real), source.choice(legal))]
    trees = [(tree, True) for tree in starts]
    trees += [mutant for tree in starts for mutant in mutants(tree, strict, source)]
    for tree, is_labelled in dict.fromkeys(trees):
        outline = strict.outline(tree)
        truth = "legal" if outline in sure else "doubtful" if outline in possible else "illegal"
        built = replace(build_tree(sketch(tree, records), data), recipe=real.recipe)
        yield truth if is_labelled else "illegal", et.audit(built, data).verdict.value, tree


def tally(seeds):
    outcomes = Counter()
    for seed in seeds:
        try:
            cases = list(judged(seed))
        except brute.TooManyError:
            continue
        for truth, verdict, tree in cases:
            is_ok = verdict in ("conforms", "rounding")
            assert not (truth == "illegal" and is_ok), (seed, tree)
            assert not (truth == "legal" and verdict == "violates"), (seed, tree)
            outcomes[truth, verdict] += 1
    return outcomes


def assert_decisive(outcomes, least):
    illegal = outcomes["illegal", "violates"] + outcomes["illegal", "undecided"]
    assert illegal >= least, outcomes
    assert outcomes["illegal", "violates"] >= 0.95 * illegal, outcomes
    assert outcomes["legal", "conforms"] >= 20 * outcomes["legal", "undecided"], outcomes


def test_mutants_under_some_settings():
    assert_decisive(tally(range(1, len(SETTINGS), 3)), 50)


@pytest.mark.thorough
def test_thousands_of_mutants():
    print(outcomes := tally(range(20 * len(SETTINGS))))
    assert_decisive(outcomes, 2000)
