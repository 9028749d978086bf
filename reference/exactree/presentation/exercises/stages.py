"""A problem on the two stages, and on Proposition 1."""

from collections.abc import Iterator, Sequence
from itertools import product

from exactree.candidate import Split
from exactree.criteria import GINI
from exactree.data import as_dataset
from exactree.exact import Rational, spell
from exactree.geometry import Plane, length, proposition_1
from exactree.markup import Markup, formulas, joined, maths, paragraph, say
from exactree.presentation.exercises.problem import (
    Problem,
    Question,
    as_tree,
    in_words,
    shown_table,
)
from exactree.presentation.exercises.splitting import best_named, candidates_at, is_clear, worked
from exactree.presentation.exercises.tables import CLASSES, Dice, leaders
from exactree.presentation.explanation.candidates import Candidates
from exactree.presentation.explanation.rows import rows_table
from exactree.presentation.run import Run
from exactree.splits import condition_for
from exactree.tree import Hyperplane

DIAGONALS = [(1, 1), (1, -1), (1, 2), (2, -1)]
OF_LENGTH_5 = [(3, 4), (4, 3), (3, -4), (4, -3)]


def _pair(vector: Sequence[Rational]) -> str:
    return f"({', '.join(map(spell, vector))})"


def _proposition(node: Candidates, split: Split) -> Question:
    test = condition_for(split, node.records, node.rules)
    assert isinstance(test, Hyperplane)
    plane = Plane.of_test(test, 2)
    found, (a, b) = proposition_1(plane), plane.normal
    norm, distance = spell(length(plane.normal)), spell(found.component)
    unit, crossing = _pair(found.plane.normal), _pair(found.crossing)
    working = formulas(
        f"length = sqrt({a}^2 + {abs(b)}^2) = {norm}",
        f"unit normal = {_pair(plane.normal)} / {norm} = {unit}",
        f"component = {spell(plane.threshold)} / {norm} = {distance}",
        f"crossing = {distance} * {unit} = {crossing}",
    )
    return Question(
        say(
            "Take the best line for the normal {}. Find its unit normal, the point where the axis "
            "along that normal crosses it, and that point's component.",
            maths(_pair(plane.normal)),
        ),
        [paragraph("The component is the threshold of the line with a unit normal."), working],
        in_words(
            *map(maths, [f"unit normal = {unit}", f"crossing = {crossing}"]),
            maths(f"component = {distance}"),
        ),
    )


def _each_normal(node: Candidates, splits: Sequence[Split]) -> Iterator[Markup]:
    for normal in node.decision.normals:
        yield from node.scores([split for split in splits if split.feature == normal], GINI)


def stages(dice: Dice, ties: bool) -> Problem | None:
    normals = [dice.pick(DIAGONALS), dice.pick(OF_LENGTH_5)]
    points = dice.some(product(range(7), repeat=2), 7)
    data = as_dataset(points, dice.labels(7), names=["x", "y"], classes=CLASSES)
    run = Run.of(data, dialect="cart", directions=["axes", *normals], max_depth=1)
    if not is_clear(run, ties):
        return None
    node, splits = candidates_at(run)
    bests = [leaders([s for s in splits if s.feature == w], GINI) for w in node.decision.normals]
    if (
        any(len(best) != 1 for best in bests)
        or leaders(splits, GINI)[0].feature not in node.oblique
    ):
        return None
    offers, subjects = [best[0] for best in bests], {node.subject(w): w for w in node.oblique}
    listed = joined((maths(_pair(w)) for w in [(1, 0), (0, 1), *normals]), ", ")
    questions = [
        Question(
            say(
                "Stage one offers the normals {}. Project the records on each, and find its best "
                "threshold by the gain in Gini.",
                listed,
            ),
            [rows_table(node.records, subjects), *_each_normal(node, splits)],
            in_words(*(best_named(node, best) for best in bests)),
        ),
        Question(
            "Which hyperplane does stage two take? Write the tree that makes this split alone.",
            list(worked(node, offers)),
            as_tree(run.tree),
        ),
        _proposition(node, offers[-1]),
    ]
    directions = ",".join(["axes", *(f"{a}:{b}" for a, b in normals)])
    options = {"dialect": "cart", "directions": directions, "max_depth": "1"}
    return Problem("The two stages", [shown_table(data)], questions, data, options)
