"""One problem: what is given, and each question with its working and its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from exactree.data import Dataset, Records
from exactree.exact import Exact
from exactree.markup import Markup, Part, joined, listing, maths, paragraph, say, strong
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.rows import rows_table
from exactree.tree import Tree


class Question(NamedTuple):
    words: Part
    working: Sequence[Markup]
    answer: Sequence[Markup]
    given: Sequence[Markup] = ()


@dataclass(frozen=True)
class Problem:
    """If it asks for a tree, `audit` decides a student's by this `data` and these `options`."""

    title: str
    given: Sequence[Markup]
    questions: Sequence[Question]
    data: Dataset | None = None
    options: Mapping[str, str] = field(default_factory=dict)


def shown_table(data: Dataset) -> Markup:
    return rows_table(Records.of(data), {})


def in_words(*parts: Part) -> list[Markup]:
    return [paragraph(strong("Answer:"), say("{}.", joined(parts, "; ")))]


def figure(name: str, value: Exact) -> Markup:
    return maths(f"{name} {arithmetic.result(value)}")


def as_tree(tree: Tree) -> list[Markup]:
    return [paragraph(strong("Answer:")), listing(str(tree))]
