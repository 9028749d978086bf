import pytest

import exactree as et
from exactree.data import Records
from exactree.tree.descent import descend, records_at_nodes
from tests.oracle.test_audit import LINE, cut, tree_of


@pytest.mark.clause("TREE-2")
def test_every_node_is_visited_in_preorder_with_its_records():
    data = et.as_dataset([[0], [1], [2], [None]], [0, 1, 0, 1])
    tree = tree_of(cut(0, cut(-1, cut(-2, 0, 0), 0), 1), data)
    visits = records_at_nodes(tree.nested(), Records.of(data))
    assert [(at.place, sorted(records.rows), len(parts)) for at, records, parts in visits] == [
        (0, [0, 1, 2, 3], 2),  # the row with no value stays here
        (1, [0], 2),
        (2, [], 2),
        (3, [], 0),
        (4, [], 0),
        (5, [0], 0),
        (6, [1, 2], 0),
    ]


def test_a_branch_that_is_not_divided_hides_its_subtree():
    tree = tree_of(cut(2, cut(1, 0, 0), cut(3, 0, 0)), LINE).nested()
    visits = descend(tree, "", lambda _, path: () if path == "l" else (path + "l", path + "r"))
    assert [path for _, path, _ in visits] == ["", "l", "r", "rl", "rr"]
