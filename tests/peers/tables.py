"""Seeded random tables for the live peers, and ways to compare and to spoil their trees."""

import random
from dataclasses import replace

import exactree as et
from exactree.data import Attribute, Schema, conformed
from exactree.exact import decimal_value
from exactree.pruning import recounted
from exactree.tree import Branch, Leaf, Stated


def _column(rng, name, ordinals):
    kind = rng.choice(["grades", "tenths", "reals", "nominal", "nominal", *["ordinal"] * ordinals])
    if kind in {"nominal", "ordinal"}:
        values = tuple("pqrstu"[: rng.randint(2, 6)])
        return Attribute(name, kind, values), lambda u: values[int(u * len(values))]
    digits, width = {"grades": (0, 6), "tenths": (1, 9), "reals": (7, 3)}[kind]
    return Attribute(name), lambda u: round(u * width - 1, digits)


def random_table(seed, *, ordinals=False, most_rows=120):
    """Training data with missing values, related columns and at times weights; and new rows."""
    rng = random.Random(seed)
    columns = [_column(rng, f"c{j}", ordinals) for j in range(rng.randint(2, 6))]
    classes = tuple("ABCD"[: rng.choice([2, 2, 3, 4])])
    gaps, noise = rng.choice([0.05, 0.1, 0.3]), rng.choice([0.05, 0.2, 0.4])

    def draw(gaps):
        common = rng.random()
        hidden = [common if rng.random() < 0.4 else rng.random() for _ in columns]
        signal = rng.random() if rng.random() < noise else (hidden[0] + hidden[-1] / 2) % 1
        cells = [cell(u) for (_, cell), u in zip(columns, hidden, strict=True)]
        return [None if rng.random() < gaps else c for c in cells], int(signal * len(classes))

    rows, labels = zip(*(draw(gaps) for _ in range(rng.randint(12, most_rows))), strict=True)
    weights = [rng.choice([0.5, 1, 1, 2, 3.25]) for _ in rows] if seed % 4 == 3 else None
    schema = Schema(tuple(attribute for attribute, _ in columns), classes)
    data = conformed(schema, rows, [classes[label] for label in labels], weights)
    probes = [*rows[:20], *(draw(0.35)[0] for _ in range(20))]
    return data, conformed(schema, probes, [classes[0]] * len(probes))


def outline(tree):
    """Each node's test and number of children, or its class, in preorder."""
    return [node.test if isinstance(node, Branch) else node.label for node in tree.nodes]


def with_node(tree, index, **changes):
    nodes = list(tree.nodes)
    nodes[index] = replace(nodes[index], **changes)
    return replace(tree, nodes=tuple(nodes))


def wrong_count(tree):
    stated = tree.nodes[-1].stated
    return with_node(tree, -1, stated=replace(stated, weight=stated.weight + 1))


def wrong_label(tree, data):
    """Give the heaviest leaf its rarest class, and drop the figures that would betray it."""
    counted = recounted(tree, data).nodes
    leaves = [i for i, node in enumerate(counted) if isinstance(node, Leaf)]
    index = max(leaves, key=lambda i: max(counted[i].counts) - min(counted[i].counts))
    counts = counted[index].counts
    return with_node(tree, index, label=counts.index(min(counts)), stated=Stated())


def worse_root(tree, data):
    """Move the root's cut to a poor place, and make every count and label true again."""
    test = tree.nodes[0].test
    values = sorted(x for x in data.table.columns[test.normal.axis] if x == x)
    moved = replace(test, threshold=decimal_value(values[len(values) * 4 // 5]))
    return recounted(with_node(tree, 0, test=moved), data)


def assert_refuted_when_spoilt(tree, data, clauses_for_a_split):
    for clauses, spoilt in [
        ({"AUD-3"}, wrong_count(tree)),
        ({"HUNT-5"}, wrong_label(tree, data)),
        (clauses_for_a_split, worse_root(tree, data)),
    ]:
        report = et.audit(spoilt, data)
        assert report.verdict == "violates"
        assert clauses & {finding.clause for finding in report.findings}, report
