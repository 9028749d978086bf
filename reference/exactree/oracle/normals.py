"""The normals that a node's split is judged against."""

from collections.abc import Sequence
from dataclasses import replace

from exactree.dialect import Dialect
from exactree.directions import Axes, Estimated, Fixed
from exactree.oracle.subject import Scope, Subject
from exactree.oracle.visit import Visit
from exactree.tree import Branch, Hyperplane, Node, Normal, Tree
from exactree.two_stage import stage_one

_UNRECORDED = (
    "the choice of normal at {count:,} of {total:,} branches: the tree is oblique and records no "
    "candidates there, so each threshold was judged along its own normal alone"
)
_LEAVES = "whether each leaf had to stop, as stage one's candidates there are unknown"


def _own_normals(node: Node) -> list[Normal]:
    if isinstance(node, Branch) and isinstance(node.test, Hyperplane):
        return [node.test.normal]
    return []


def _is_foreign(tree: Tree, branches: list[Branch], dialect: Dialect) -> bool:
    """Whether a tree is oblique by a stage one that the dialect does not describe."""
    finders = dialect.directions
    normals = (normal for branch in branches for normal in (*_own_normals(branch), *branch.normals))
    if all(normal.axis is not None for normal in normals):
        return False
    if not all(isinstance(finder, Axes | Estimated) for finder in finders):
        return False  # the user has said what the candidates were
    if tree.recipe is None or (
        dialect.pruning and dialect.pruning.keeping_normals() is not dialect.pruning
    ):
        return tree.recipe is None
    # No other program's floats give the very normals of our finders, and our trees record theirs.
    estimates = any(isinstance(finder, Estimated) for finder in finders)
    return estimates and not any(branch.normals for branch in branches)


def with_known_normals(subject: Subject) -> Subject:
    """Narrow the audit of an oblique tree whose stage one nobody has described.  [DIR-12]"""
    tree, dialect = subject.tree, subject.dialect
    branches = [node for node in tree.nodes if isinstance(node, Branch)]
    if not _is_foreign(tree, branches, dialect):
        return subject
    if dialect.pruning is not None:
        dialect = replace(dialect, pruning=dialect.pruning.keeping_normals())
    bare = sum(not branch.normals for branch in branches)
    reasons = [_UNRECORDED.format(count=bare, total=len(branches))] * bool(bare) + [_LEAVES]
    return replace(
        subject,
        dialect=replace(dialect, directions=()),
        scope=min(subject.scope, Scope.SPLITS),
        unchecked=(*subject.unchecked, *reasons),
    )


def rival_normals(visit: Visit) -> Sequence[Normal]:
    """Stage one's list at the node. A recorded list stands in for the finders that compute.

    [TWO-2] [DIR-11]
    """
    rules, node = visit.rules, visit.node
    finders = rules.directions
    recorded = node.normals if isinstance(node, Branch) else ()
    if not finders:  # the tree is foreign
        return recorded or _own_normals(node)
    given = [finder for finder in finders if isinstance(finder, Axes | Fixed)] if recorded else []
    if not recorded or len(given) == len(finders):
        return stage_one(visit.records, rules)
    listed = [normal for finder in given for normal in finder(visit.records, rules)]
    return list(dict.fromkeys([*listed, *recorded]))


def is_listed(normal: Normal, normals: Sequence[Normal]) -> bool:
    """Whether a normal is parallel to one in the list.  [TWO-2]"""
    if normal.axis is not None:
        return normal.axis in [other.axis for other in normals]
    return normal.direction in [other.direction for other in normals]
