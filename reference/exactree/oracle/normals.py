"""The normals that a node's split is judged against."""

from collections.abc import Sequence

from exactree.oracle.site import Site
from exactree.tree import Branch, Normal


def rival_normals(site: Site) -> Sequence[Normal]:
    """Stage one's list at the node: the dialect's, and any that the tree recorded.  [TWO-2]"""
    normals = site.rules.normals(site.records)
    recorded = site.node.normals if isinstance(site.node, Branch) else ()
    return list(dict.fromkeys([*normals, *recorded])) if recorded else normals


def is_listed(normal: Normal, normals: Sequence[Normal]) -> bool:
    """Whether a normal is parallel to one in the list.  [TWO-2]"""
    if normal.axis is not None:
        return normal.axis in [other.axis for other in normals]
    return normal.direction in [other.direction for other in normals]
