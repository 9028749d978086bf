import copy
import pickle
import sys

import pytest

import exactree as et


@pytest.mark.clause("TREE-1")
@pytest.mark.parametrize("depth", [1200, pytest.param(5000, marks=pytest.mark.thorough)])
def test_a_tree_deeper_than_the_stack(depth):
    limit = sys.getrecursionlimit()
    X, y = [[x] for x in range(depth + 1)], [x % 2 for x in range(depth + 1)]
    tree = et.fit(X, y)
    assert (tree.depth, tree.leaf_count, tree.node_count) == (depth, depth + 1, 2 * depth + 1)
    assert tree.predict(X) == y
    assert str(tree).splitlines()[-1].endswith(f"({depth - 1}) x0 > {depth - 0.5}: 0 [1, 0]")
    assert repr(tree) == f"<Tree: {depth + 1} leaves, depth {depth}>"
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
