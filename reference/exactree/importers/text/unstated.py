"""What a tree's text leaves out, supplied by the dialect. The audit then judges it all."""

from array import array
from bisect import bisect_left
from dataclasses import replace

from exactree.data import Dataset, Records, Table
from exactree.dialect import Dialect, Search
from exactree.directions import Estimated
from exactree.exact import decimal_value, largest_double
from exactree.oracle.normals import is_listed
from exactree.oracle.observed import observe
from exactree.oracle.sweep import SWEEP
from exactree.tree import Branch, Condition, Hyperplane, Route, Stay, ToChild, Tree, partition
from exactree.two_stage import stage_one


def _after_the_cast(test: Condition, uncast: Table) -> Condition:
    """A threshold that is a value of its column is that value in single precision too."""
    if not isinstance(test, Hyperplane) or test.normal.axis is None or test.threshold is None:
        return test
    value, column = largest_double(test.threshold), uncast.ascending(test.normal.axis)
    if (place := bisect_left(column, (value,))) == len(column) or column[place][0] != value:
        return test
    return replace(test, margin=decimal_value(array("f", [value])[0]) - test.threshold)


def _route(branch: Branch, search: Search, rules: Dialect) -> Route:
    """Only the child that missing rows join is printed, as "or missing"."""
    if isinstance(branch.missing, ToChild):
        return replace(branch.missing, learnt=True)
    split = search.records and observe(branch.test, Stay(), search.records, rules).split
    return rules.missing.route(split, branch.test, search) if split else Stay()


def completed(tree: Tree, data: Dataset, dialect: Dialect) -> Tree:
    """The tree with a route for missing values at each branch, and stage one's normals.

    The normals are recorded only if every test has one of them: a finder's are not printed, and
    a tree with others is not judged against them.
    """
    prepared = tree.preprocessing.prepare(data)
    if dialect.pruning is not None:
        prepared, _ = dialect.pruning.divide(prepared, dialect.seed)
    uncast = replace(tree.preprocessing, float32=False).apply(data.table)
    rules, nodes, with_normals = dialect.on(prepared), list(tree.nodes), {}
    is_ours = any(isinstance(finder, Estimated) for finder in rules.directions)
    pending = [(0, SWEEP.search(Records.of(prepared)))]
    while pending:
        index, search = pending.pop()
        if not isinstance(node := nodes[index], Branch):
            continue
        if tree.preprocessing.float32:
            node = replace(node, test=_after_the_cast(node.test, uncast))
        nodes[index] = node = replace(node, missing=_route(node, search, rules))
        if is_ours and search.records:
            normals = tuple(stage_one(search.records, rules))
            with_normals[index] = replace(node, normals=normals)
            is_ours = not isinstance(node.test, Hyperplane) or is_listed(node.test.normal, normals)
        parts = partition(search.records, node.test, node.missing)
        pending += zip(node.children, search.descend(parts), strict=True)
    if is_ours:
        nodes = [with_normals.get(index, node) for index, node in enumerate(nodes)]
    return replace(tree, nodes=tuple(nodes))
