"""The problems, set out as a worksheet and as its key."""

import csv
import io
import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase

from exactree.checks import choice, whole
from exactree.data import Dataset
from exactree.errors import OptionError
from exactree.markup import (
    Document,
    Markup,
    heading,
    joined,
    listing,
    paragraph,
    quoted,
    say,
    strong,
)
from exactree.presentation.exercises import estimates, pruning, splitting, stages
from exactree.presentation.exercises.problem import Problem
from exactree.presentation.exercises.tables import CLASSES, Dice

TOPICS: dict[str, Callable[[Dice, bool], Problem | None]] = {
    "impurity": splitting.impurity,
    "hunt": splitting.hunt,
    "cuts": splitting.cuts,
    "pruning": pruning.pruning,
    "stages": stages.stages,
    "bootstrap": estimates.bootstrap,
    "interval": estimates.interval,
}
WITHOUT_TIES = {"bootstrap", "interval"}

_EXAMPLE = "colour = red: yes\ncolour = green\n|   size <= 2.5: no\n|   size > 2.5: yes"


def _drawn(topic: str, seed: int, ties: bool) -> Problem:
    dice = Dice(f"{topic} {seed}")
    while (problem := TOPICS[topic](dice, ties)) is None:
        pass
    return problem


def _as_csv(data: Dataset) -> str:
    writer = csv.writer(file := io.StringIO(), lineterminator="\n")
    writer.writerow([*(attribute.name for attribute in data.table.attributes), data.target])
    for row, label in zip(data.table.rows(), data.labels, strict=True):
        writer.writerow([*(str(cell).removesuffix(".0") for cell in row), data.classes[label]])
    return file.getvalue()


@dataclass(frozen=True, repr=False)
class Exercise:
    """A problem for each topic. `name` begins the names of the tables' files."""

    problems: dict[str, Problem]
    seed: int
    name: str

    @property
    def worksheet(self) -> Document:
        """It leaves the seed out, from which a student could make the key."""
        order = joined(map(quoted, CLASSES), ", ")
        rules = say("Work to three places. The class comes last, and is counted as [{}].", order)
        opening = [paragraph(rules)]
        if self.tables:
            opening += [paragraph("Write a tree with a line for each branch:"), listing(_EXAMPLE)]
        return self._document("Decision trees: exercises", opening, solved=False)

    @property
    def key(self) -> Document:
        return self._document(f"Decision trees: key for seed {self.seed}", [], solved=True)

    @property
    def tables(self) -> dict[str, str]:
        """The CSV files that students' trees are marked against, by name."""
        found = {self._file(topic): problem.data for topic, problem in self.problems.items()}
        return {name: _as_csv(data) for name, data in found.items() if data is not None}

    def _file(self, topic: str) -> str:
        return f"{self.name}-{topic}.csv"

    def _blocks(self, topic: str, solved: bool) -> Iterator[Markup]:
        problem = self.problems[topic]
        yield from problem.given
        for letter, question in zip(ascii_lowercase, problem.questions, strict=False):
            yield paragraph(strong(f"({letter})"), question.words)
            yield from question.given
            yield from [*question.working, *question.answer] * solved
        if solved and problem.data is not None:
            flags = [f"--{k.replace('_', '-')}={value}" for k, value in problem.options.items()]
            files = shlex.join(["tree.txt", self._file(topic)])
            yield paragraph("To mark a student's tree:")
            yield listing(f"exactree audit {files} \\\n    {shlex.join(flags)} --strict --quiet")

    def _document(self, title: str, opening: list[Markup], solved: bool) -> Document:
        blocks = [heading(title, 1), *opening]
        for number, (topic, problem) in enumerate(self.problems.items(), 1):
            blocks += [heading(f"{number}. {problem.title}"), *self._blocks(topic, solved)]
        return Document(blocks, title).without_clauses()

    def _repr_html_(self) -> str:
        return self.worksheet._repr_html_()

    def __repr__(self) -> str:
        return self.worksheet.to_text()


def exercise(
    topics: str | Iterable[str] = (), *, seed: int = 0, ties: bool = False, name: str = "exercise"
) -> Exercise:
    """A problem on each of these topics, or on all. With `ties`, each has a tie to be resolved."""
    asked = [topics] if isinstance(topics, str) else list(topics) or list(TOPICS)
    chosen, seed = [choice(list(TOPICS))("topic", topic) for topic in asked], whole(0)("seed", seed)
    if ties and WITHOUT_TIES.issuperset(chosen):
        raise OptionError(f"there is no problem with a tie on {' or '.join(chosen)}")
    return Exercise({topic: _drawn(topic, seed, ties) for topic in chosen}, seed, name)
