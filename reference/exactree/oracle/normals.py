"""The normals that a node's split is judged against."""

from collections.abc import Sequence
from dataclasses import replace

from exactree.candidate import Feature
from exactree.dialect import Dialect
from exactree.directions import Axes, Estimated, Fixed
from exactree.oracle.subject import Scope, Subject
from exactree.oracle.visit import Visit
from exactree.tree import Branch, Hyperplane, Node, Normal, Tree
from exactree.two_stage import stage_one

_WAIVED = "the choice of normals: each threshold was judged along its own normal"
FOREIGN = (
    "the choice of normals, as the tree is oblique by a stage one that is not ours; give its "
    'normals or its finder as `directions`, or waive them by directions="any"'
)


def _own_normals(node: Node) -> list[Normal]:
    if isinstance(node, Branch) and isinstance(node.test, Hyperplane):
        return [node.test.normal]
    return []


def is_oblique(tree: Tree) -> bool:
    return any(normal.axis is None for node in tree.nodes for normal in _own_normals(node))


def _is_foreign(tree: Tree, dialect: Dialect) -> bool:
    """No other program finds the very normals of our finders, and our trees record theirs."""
    if not any(isinstance(finder, Estimated) for finder in dialect.directions):
        return False
    turns = dialect.pruning is not None and dialect.pruning.keeping_normals() is not dialect.pruning
    is_ours = tree.recipe is not None and turns
    records = any(isinstance(node, Branch) and node.normals for node in tree.nodes)
    return is_oblique(tree) and not is_ours and not records


def with_known_normals(subject: Subject) -> Subject:
    """Leave out the choice of normals, where that is waived or cannot be known.  [DIR-12]"""
    rules = subject.dialect
    if _is_foreign(subject.tree, rules):
        pruning = rules.pruning and rules.pruning.keeping_normals()
        rules = replace(rules, directions=(), pruning=pruning)
        subject = replace(subject, dialect=rules, unchecked=(*subject.unchecked, FOREIGN))
    if rules.directions:
        return subject
    is_pruned = rules.pruning is not None or rules.collapse is not None
    waiver = _WAIVED + "; and what was pruned, as that depends on them" * is_pruned
    return replace(
        subject,
        scope=min(subject.scope, Scope.SPLITS) if is_pruned else subject.scope,
        waived=(*subject.waived, *[waiver] * (FOREIGN not in subject.unchecked)),
    )


def rival_normals(visit: Visit) -> tuple[Sequence[Normal], bool]:
    """Stage one's list at the node; and whether the tree records another.  [TWO-2] [DIR-11]"""
    rules, node = visit.rules, visit.node
    recorded = node.normals if isinstance(node, Branch) else ()
    if not rules.directions:
        return recorded or _own_normals(node), False
    normals = stage_one(visit.records, rules)
    given = [finder for finder in rules.directions if isinstance(finder, Axes | Fixed)]
    if not recorded or len(given) == len(rules.directions) or recorded == tuple(normals):
        return normals, False
    listed = [normal for finder in given for normal in finder(visit.records, rules)]
    return list(dict.fromkeys([*listed, *recorded])), True


def is_listed(feature: Feature, features: Sequence[Feature]) -> bool:
    """Whether a feature is in the list, or is parallel to a normal in it.  [TWO-2]"""
    if isinstance(feature, int) or feature.axis is not None:
        return feature in features
    return feature.direction in [w.direction for w in features if isinstance(w, Normal)]
