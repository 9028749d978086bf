"""The c45 dialect, against what C4.5 Release 8 printed on ten of Weka's example sets."""

import re
from fractions import Fraction
from functools import cache

import pytest

import exactree as et
from exactree.dialects.c45 import C45
from exactree.dialects.options import BOUNDS
from exactree.pruning import recounted
from exactree.pruning.bounds import estimated_errors
from exactree.tree import Branch, Grouping, Leaf, Normal, Spread, Stated, Tree, flatten
from tests.outside import shared_file
from tests.peers import tables, weka

NAMES = [
    *("weather.nominal", "weather.numeric", "iris", "contact-lenses", "vote", "labor"),
    *("breast-cancer", "diabetes", "glass", "soybean"),
]
# The conditions, among others, that lead to each node where float32 noise decided.
NOISY = {
    "labor": {"wage-increase-first-year <= 2.5", "education-allowance = yes"},
    "glass": {"Na > 14.01"},
    "soybean": {"int-discolor = none", "leaves = norm"},
}
LINE = re.compile(r"((?:\|   )*)(.+?) (<=|>|=) (.+?) ?:(?:\[(S\d+)\]| (.+) \(([\d./]+)\))?")
ROUNDED = Fraction(5001, 100_000)


def branches(block):
    """The printed branches, nested as (column, sign, value, leaf, figures, branches below)."""
    main, *named = re.split(r"Subtree \[(S\d+)\]", block)
    below = {name: [] for name in ["", *named[::2]]}
    for name, text in zip(below, [main, *named[1::2]], strict=True):
        path = [below[name]]
        for line in filter(None, text.splitlines()):
            indent, column, sign, value, link, leaf, figures = LINE.fullmatch(line).groups()
            depth = len(indent) // 4
            path[depth + 1 :] = [below[link] if link else []]
            path[depth].append((column, sign, value, leaf, figures, path[-1]))
    return below[""]


def tree_of(block, data):
    prepared = C45.preprocessing.prepare(data)
    names = [attribute.name for attribute in data.table.attributes]

    def expand(edge):
        *_, leaf, figures, below = edge
        if leaf:
            weight, errors = map(Fraction, [*figures.split("/"), "0"][:2])
            stated = Stated(weight=weight, errors=errors, resolution=ROUNDED)
            return Leaf(data.classes.index(leaf), stated=stated), []
        values = data.table.attributes[j := names.index(below[0][0])].values
        if values:
            test = Grouping(j, tuple((code,) for code in range(len(values))))
            return Branch(test, Spread(), 0), sorted(below, key=lambda e: values.index(e[2]))
        (value,) = {x for x in prepared.table.columns[j] if f"{x:g}" == below[0][2]}
        test = C45.placement.test_at(Normal.along(j), value)
        return Branch(test, Spread(), 0), sorted(below, key=lambda e: e[1])

    nodes = flatten((None, None, branches(block)), expand)
    return Tree(data.schema, nodes, et.resolve("c45").recipe, C45.preprocessing, C45.voting)


@cache
def golden(name):
    """The data, C4.5's unpruned tree, its pruned tree, and its errors before and after pruning."""
    text = shared_file(f"c45-golden/{name}.c45r8.txt").read_text()
    body, evaluation = text.split("Tree saved")
    data = weka.example(name)
    trees = [tree_of(b, data) for b in re.split(r"(?:Simplified )?Decision Tree:", body)[1:]]
    errors = [int(count) for count in re.findall(r"(\d+)\( ?[\d.]+%\)", evaluation)]
    return data, trees[0], trees[-1], errors


def first_differences(ours, theirs):
    """The paths to the highest nodes that differ in their test, class or printed figures."""
    found, pending = [], [(0, 0)]
    while pending:
        i, j = pending.pop()
        mine, printed = ours.nodes[i], theirs.nodes[j]
        if tables.outline(ours)[i] != tables.outline(theirs)[j]:
            found.append(set(ours.path(i)))
        elif isinstance(mine, Branch):
            pending += zip(mine.children, printed.children, strict=True)
        else:
            weight = sum(mine.counts)
            assert abs(weight - printed.stated.weight) <= ROUNDED
            assert abs(weight - max(mine.counts) - printed.stated.errors) <= ROUNDED
    return found


@pytest.mark.clause("C45-1", "C45-2", "C45-3", "C45-4", "C45-5", "C45-6", "C45-7", "C45-8")
@pytest.mark.parametrize("name", NAMES)
def test_growth_is_c45s_except_where_float32_noise_decided(name):
    data, unpruned, _, _ = golden(name)
    found = first_differences(et.fit(data, dialect="c45", prune="none"), unpruned)
    assert len(found) == (name in NOISY)
    assert all(NOISY[name] <= path for path in found)


@pytest.mark.clause("C45-9")
@pytest.mark.parametrize("name", NAMES)
def test_pruning_c45s_own_tree_gives_its_pruned_tree(name):
    data, unpruned, pruned, errors = golden(name)
    ours = et.prune(unpruned, data, method="ebp")
    assert tables.outline(ours) == tables.outline(pruned)
    for mine, printed in zip(ours.nodes, pruned.nodes, strict=True):
        if isinstance(mine, Leaf) and pruned is not unpruned:
            weight = sum(mine.counts)
            bound = estimated_errors(
                weight, weight - max(mine.counts), Fraction(1, 4), BOUNDS["c45"]
            )
            assert abs(weight - printed.stated.weight) <= ROUNDED
            assert abs(bound - printed.stated.errors) <= ROUNDED
    grown = recounted(unpruned, C45.preprocessing.prepare(data))
    wrong = [sum(map(str.__ne__, tree.predict(data), data.y)) for tree in (grown, ours)]
    assert wrong == errors


@pytest.mark.clause("C45-9")
@pytest.mark.parametrize("name", sorted(set(NAMES) - NOISY.keys()))
def test_a_whole_fit_is_c45s_pruned_tree(name):
    data, _, pruned, _ = golden(name)
    assert tables.outline(et.fit(data, dialect="c45")) == tables.outline(pruned)


@pytest.mark.clause("C45-10")
@pytest.mark.parametrize("name", NAMES)
def test_c45s_own_tree_passes_the_audit(name):
    data, unpruned, _, _ = golden(name)
    report = et.audit(unpruned, data, prune="none")
    # The noise in glass and soybean chose between exact ties; in labor it moved a limit.
    assert report.verdict == ("rounding" if name == "labor" else "conforms"), report
    assert not report.departures
