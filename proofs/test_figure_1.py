"""Figure 1 against a brute force that knows nothing of normals."""

import pytest

import exactree as et
from exactree.tree import Branch, Normal
from proofs.small import data_sets
from tests import plain

NORMALS = [[1, 1], [1, 0], [1, -2]]


def by_place(tree, index=0):
    """A tree in the brute force's form, where a normal's place in the list stands for a column."""
    node = tree.nodes[index]
    if not isinstance(node, Branch):
        return tree.schema.classes[node.label]
    place = list(map(Normal.of, NORMALS)).index(node.test.normal)
    return place, node.test.threshold, None, *(by_place(tree, child) for child in node.children)


@pytest.mark.clause("TWO-1", "TWO-3", "TWO-4", "HUNT-1", "HUNT-2", "HUNT-4")
@pytest.mark.parametrize(
    ("rows", "classes"), [(3, 2), pytest.param(4, 3, marks=pytest.mark.thorough)]
)
def test_a_two_stage_tree_is_the_univariate_tree_of_the_components(rows, classes):
    """By enumeration of every data set of up to 3 rows and 2 classes (thorough: 4 and 3), on two
    columns with the values 0, 1 and 2, with the normals (1, 1), (1, 0) and (1, −2). Under Gini and
    entropy, the documents' code grows the tree that a plain brute force grows on a table with a
    column w·x for each normal."""
    used = set()
    for X, y, _ in data_sets(rows, [range(3), range(3)], classes):
        components = [[a * u + b * v for u, v in NORMALS] for a, b in X]
        for criterion in ("gini", "entropy"):
            tree = et.fit(X, y, directions=NORMALS, criterion=criterion, definition=True)
            assert by_place(tree) == plain.grow(plain.records_of(components, y), criterion)
            used |= {node.test.normal for node in tree.nodes if isinstance(node, Branch)}
    assert len(used) == len(NORMALS)
