"""What every picture of a tree writes on a node and on the edge into it."""

import math
import re
import textwrap
from collections import deque
from collections.abc import Callable, Container
from dataclasses import dataclass

from exactree.data import Counts
from exactree.exact import spell
from exactree.tree.conditions import Hyperplane
from exactree.tree.nodes import Branch, Node
from exactree.tree.structure import Structure
from exactree.tree.text import equation, outcomes_at, shown, shown_count, shown_counts

MAX_LISTED_CLASSES = 6
_NO_BREAK = "\N{NO-BREAK SPACE}"  # `shown` leaves none of these in a name


@dataclass(frozen=True, slots=True)
class Marks:
    """What a picture adds to a tree."""

    detail: Callable[[Counts], str] | None = None  # a further line for a node with these counts
    path: Container[int] = ()  # the nodes that one record visits


UNMARKED = Marks()


@dataclass(frozen=True, slots=True)
class Card:
    title: list[str]  # in lines: what a branch asks about, or a leaf's class
    counts: Counts
    label: int | None  # None at a branch
    detail: str = ""

    @property
    def tally(self) -> str:
        if len(self.counts) > MAX_LISTED_CLASSES:
            return f"n = {shown_count(sum(self.counts))}"
        return shown_counts(self.counts) if self.counts else ""

    @property
    def figures(self) -> list[str]:
        return [line for line in (self.tally, self.detail) if line]


def wrapped(words: str) -> list[str]:
    """Lines that make a block some three times as wide as high. A sum breaks between its terms."""
    if re.search(" [+-] ", words):
        words = re.sub(" (?![+-] )", _NO_BREAK, words)
    lines = textwrap.wrap(words, max(32, math.isqrt(6 * len(words))), break_on_hyphens=False)
    return [line.replace(_NO_BREAK, " ") for line in lines] or [""]


def _subject(tree: Structure, branch: Branch) -> str:
    if isinstance(branch.test, Hyperplane):
        return equation(branch.test.normal, tree.attributes)
    return shown(tree.attributes[branch.test.attribute].name)


def prediction(tree: Structure, node: Node) -> str:
    """A leaf's class, or its value in a numeric tree."""
    if not tree.schema.is_numeric:
        return shown(tree.schema.classes[node.label])
    return "?" if node.stated is None or node.stated.value is None else spell(node.stated.value)


def card_for(tree: Structure, node: Node, marks: Marks = UNMARKED) -> Card:
    counts = node.counts or (node.stated and node.stated.counts) or ()
    detail = marks.detail(counts) if marks.detail and any(counts) else ""
    if isinstance(node, Branch):
        return Card(wrapped(_subject(tree, node)), counts, None, detail)
    return Card(wrapped(prediction(tree, node)), counts, node.label, detail)


def answers(tree: Structure, index: int) -> list[list[str]]:
    """The lines on the edge to each child: its condition, less the subject on the branch's card."""
    branch = tree.nodes[index]
    assert isinstance(branch, Branch)
    subject = _subject(tree, branch)
    signs = {"<= ": "≤ ", ">= ": "≥ ", "= ": "", "in ": "", "is ": ""}
    rests = [words[len(subject) + 1 :] for words in outcomes_at(tree, index)]
    return [wrapped(re.sub(f"^({'|'.join(signs)})", lambda m: signs[m[0]], r)) for r in rests]


def top_of(tree: Structure, max_nodes: int, max_depth: int) -> list[int]:
    """The nodes nearest to the root, in preorder. Siblings are in or out together."""
    chosen, pending = [0], deque([(0, 0)])
    while pending:
        index, depth = pending.popleft()
        node = tree.nodes[index]
        if isinstance(node, Branch) and len(chosen) + len(node.children) <= max_nodes:
            children = node.children if depth < max_depth else ()
            chosen += children
            pending += [(child, depth + 1) for child in children]
    return sorted(chosen)
