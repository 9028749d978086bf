"""The two ways in which ONNX lays trees out in parallel lists, read into one form."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from exactree.errors import TreeError
from exactree.importers.onnx_graph import Attributes

# In the order of TreeEnsemble's numbers for them.
MODES = [f"BRANCH_{mode}" for mode in ("LEQ", "LT", "GTE", "GT", "EQ", "NEQ", "MEMBER")]


@dataclass(frozen=True, slots=True)
class Question:
    """A comparison of one feature with a threshold, or with the members of a set."""

    feature: int
    mode: str
    values: tuple[float, ...]
    missing_is_true: bool


@dataclass(slots=True)
class Entry:
    """A node. A branch's children are the true one and the false one; a leaf has votes."""

    name: str
    question: Question | None = None
    votes: dict[int, float] = field(default_factory=dict)
    children: list[int] = field(default_factory=list)


Member = list[Entry]  # one tree, in preorder
Expand = Callable[[Any], tuple[Entry, Sequence[Hashable]]]


def _walk(root: Hashable, expand: Expand, seen: set[Hashable]) -> Member:
    """Follow the links from a root. Leaves may be shared, but branches may not.  [IMPORT-4]"""
    entries: Member = []
    pending: list[tuple[Hashable, list[int]]] = [(root, [])]
    while pending:
        key, siblings = pending.pop()
        entry, children = expand(key)
        if children and key in seen:
            raise TreeError(f"node {entry.name} is reached twice, by a cycle or a shared branch")
        seen.add(key)
        siblings.append(len(entries))
        entries.append(entry)
        pending += [(child, entry.children) for child in reversed(children)]
    return entries


def _question(feature: int, mode: str, values: Sequence[float], tracks_true: int) -> Question:
    if mode not in MODES:
        raise TreeError(f"nodes_modes holds the unknown mode {mode!r:.40}")
    if any(map(math.isnan, values)):
        raise TreeError(f"a threshold on feature {feature} is not a number")
    # NaN differs from everything, so runtimes send it to the true side of ≠ whatever the flag.
    return Question(feature, mode, tuple(values), bool(tracks_true) or mode == "BRANCH_NEQ")


def _columns(attributes: Attributes, prefix: str, **kinds: type) -> list[tuple[Any, ...]]:
    """Parallel lists as a row for each position."""
    length = len(attributes.each(f"{prefix}_{next(iter(kinds))}", int))
    lists = [attributes.each(f"{prefix}_{name}", kind, length) for name, kind in kinds.items()]
    return list(zip(*lists, strict=True))


def _missing_flags(attributes: Attributes, count: int) -> list[int]:
    name = "nodes_missing_value_tracks_true"
    return attributes.each(name, int, count) if attributes.each(name, int) else [0] * count


def _classifier_votes(attributes: Attributes) -> dict[tuple[int, int], dict[int, float]]:
    votes: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    rows = _columns(attributes, "class", treeids=int, nodeids=int, ids=int, weights=float)
    for tree, node, column, weight in rows:
        votes[tree, node][column] = votes[tree, node].get(column, 0) + weight
    return votes


def classifier_members(attributes: Attributes) -> list[Member]:
    """TreeEnsembleClassifier links nodes by id. A tree's first node is its root.  [IMPORT-4]"""
    keys = _columns(attributes, "nodes", treeids=int, nodeids=int)
    rows = _columns(
        attributes,
        "nodes",
        **dict.fromkeys(["treeids", "featureids", "truenodeids", "falsenodeids"], int),
        modes=str,
        values=float,
    )
    flags, votes = _missing_flags(attributes, len(rows)), _classifier_votes(attributes)
    positions = {key: position for position, key in enumerate(keys)}
    if len(positions) < len(keys):
        raise TreeError("two nodes of one tree have the same id")

    def expand(key: tuple[int, int]) -> tuple[Entry, Sequence[Hashable]]:
        if key not in positions:
            raise TreeError(f"tree {key[0]} has no node {key[1]}")
        tree, feature, true, false, mode, value = rows[positions[key]]
        if mode == "LEAF":
            return Entry(str(key[1]), votes=votes[key]), ()
        question = _question(feature, mode, [value], flags[positions[key]])
        return Entry(str(key[1]), question), [(tree, true), (tree, false)]

    roots: dict[int, Hashable] = {}
    for key in keys:
        roots.setdefault(key[0], key)
    seen: set[Hashable] = set()
    members = [_walk(root, expand, seen) for root in roots.values()]
    for tree, node in (key for key in [*keys, *votes] if key not in seen):
        raise TreeError(f"in tree {tree}, the root does not lead to node {node}")
    return members


def _member_sets(attributes: Attributes) -> Iterator[list[float]]:
    """The sets that BRANCH_MEMBER tests, in order. NaN ends each."""
    members: list[float] = []
    for value in attributes.each("membership_values", float):
        if math.isnan(value):
            yield members
            members = []
        else:
            members.append(value)
    if members:
        yield members


def _ensemble_questions(attributes: Attributes) -> list[Question]:
    rows = _columns(attributes, "nodes", featureids=int, modes=int, splits=float)
    sets, modes, questions = _member_sets(attributes), dict(enumerate(MODES)), []
    for (feature, code, split), flag in zip(
        rows, _missing_flags(attributes, len(rows)), strict=True
    ):
        mode = modes.get(code, str(code))
        if (values := next(sets, None) if mode == "BRANCH_MEMBER" else [split]) is None:
            raise TreeError("membership_values has fewer sets than there are nodes to test them")
        questions.append(_question(feature, mode, values, flag))
    return questions


def _joined(copies: list[Member]) -> list[Member]:
    """A leaf holds one vote, so class shares take a copy of the tree for each class.  [IMPORT-5]"""
    members: dict[Hashable, Member] = {}
    met: Counter[Hashable] = Counter()
    for index, copy in enumerate(copies):
        columns = frozenset(column for entry in copy for column in entry.votes)
        shape = tuple(entry.question for entry in copy) if len(columns) == 1 else index
        met[shape, columns] += 1  # the n-th copy for each class belongs to the n-th such tree
        host = members.setdefault((shape, met[shape, columns]), copy)
        for entry, other in zip(host, copy, strict=True):
            entry.votes |= other.votes
    return list(members.values())


def ensemble_members(attributes: Attributes) -> list[Member]:
    """TreeEnsemble lists branches and leaves apart, and links them by position.  [IMPORT-4]"""
    questions = _ensemble_questions(attributes)
    names = ["featureids", "trueleafs", "truenodeids", "falseleafs", "falsenodeids"]
    links = _columns(attributes, "nodes", **dict.fromkeys(names, int))
    leaves = _columns(attributes, "leaf", targetids=int, weights=float)

    def expand(key: tuple[int, int]) -> tuple[Entry, Sequence[Hashable]]:
        is_leaf, position = key
        if position not in range(len(leaves if is_leaf else links)):
            raise TreeError(f"there is no {'leaf' if is_leaf else 'node'} {position}")
        if is_leaf:
            return Entry(f"leaf {position}", votes=dict([leaves[position]])), ()
        true, false = links[position][1:3], links[position][3:]
        if true == false and true[0]:  # how a tree of one leaf is written
            return expand(true)
        return Entry(str(position), questions[position]), [true, false]

    seen: set[Hashable] = set()
    return _joined([_walk((0, root), expand, seen) for root in attributes.each("tree_roots", int)])
