import copy
import pickle
import sys

import pytest

import exactree as et


@pytest.mark.clause("TREE-1")
def test_a_tree_of_depth_5000():
    limit = sys.getrecursionlimit()
    X, y = [[x] for x in range(5001)], [x % 2 for x in range(5001)]
    tree = et.fit(X, y)
    assert (tree.depth, tree.leaf_count, tree.node_count) == (5000, 5001, 10001)
    assert tree.predict(X) == y
    assert str(tree).splitlines()[-1].endswith("(4999) x0 > 4999.5: 0 [1, 0]")
    assert repr(tree) == "<Tree: 5001 leaves, depth 5000>"
    assert pickle.loads(pickle.dumps(tree)) == copy.deepcopy(tree) == tree
    assert et.Tree.from_json(tree.to_json()) == tree
    assert et.audit(tree, X, y, strict=True).ok
    assert sys.getrecursionlimit() == limit


@pytest.mark.thorough
@pytest.mark.parametrize("method", ["pessimistic", "ebp", "ccp"])
def test_a_deep_tree_is_pruned(method):
    X, y = [[x] for x in range(1501)], [x % 2 for x in range(1501)]
    tree = et.fit(X, y, prune=method)
    assert et.audit(tree, X, y, strict=True).ok
