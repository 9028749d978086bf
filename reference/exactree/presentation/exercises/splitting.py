"""Problems on growth. Each function gives None for a draw that would make a poor problem."""

from collections.abc import Iterator, Sequence

from exactree.candidate import Split
from exactree.criteria import CRITERIA, GINI
from exactree.markup import Markup, formulas, heading, joined, paragraph, quoted, say
from exactree.presentation.exercises.problem import (
    Problem,
    Question,
    as_tree,
    figure,
    in_words,
    shown_table,
)
from exactree.presentation.exercises.tables import STORIES, Dice, leaders
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.candidates import Candidates
from exactree.presentation.explanation.document import tree_figure
from exactree.presentation.explanation.growth import title
from exactree.presentation.run import Run
from exactree.tree.text import shown_counts


def candidates_at(run: Run, index: int = 0) -> tuple[Candidates, list[Split]]:
    node = Candidates(run.decisions[index], full=True)
    return node, node.every_candidate() or []


def is_clear(run: Run, ties: bool) -> bool:
    """Whether each node has one right answer; but with `ties`, the root has two."""
    for index, decision in enumerate(run.decisions):
        if decision.stop is None:
            best = leaders(candidates_at(run, index)[1], GINI)
            if len(best) != 1 + (ties and not index):
                return False
        elif len(set(decision.node.counts)) == 1:
            return False
    return run.grown.node_count > 1


def best_named(node: Candidates, splits: Sequence[Split]) -> Markup:
    best = leaders(splits, GINI)
    tests = joined(map(node.words, best), " or ")
    return say("{}, with {}", tests, figure("gain", best[0].score(GINI)))


def worked(node: Candidates, splits: Sequence[Split]) -> Iterator[Markup]:
    """Each candidate's score, and the arithmetic of the one that is taken."""
    assert node.decision.split is not None
    yield formulas(arithmetic.impurity_line(node.records.counts, GINI))
    yield from node.scores(splits, GINI)
    yield node.winner_named(node.decision.split, "")
    yield formulas(*arithmetic.working(*node.weights(node.decision.split), GINI))


def _growth(run: Run, first: int) -> Iterator[Markup]:
    for index, decision in list(enumerate(run.decisions))[first:]:
        if decision.stop is None:
            rows = ", ".join(str(row + 1) for row in sorted(decision.records.rows))
            yield heading(title("Node", run.grown, index), 3)
            yield paragraph(f"It holds rows {rows}: {shown_counts(decision.node.counts)}.")
            yield from worked(*candidates_at(run, index))
    yield paragraph("Every other node is pure, and so is a leaf.")
    yield tree_figure(run.tree)


def _is_short(run: Run) -> bool:
    """Whether two or three splits make every leaf pure."""
    leaves = [decision for decision in run.decisions if decision.stop is not None]
    is_pure = all(leaf.records and leaf.records.is_pure for leaf in leaves)
    return is_pure and 2 <= len(run.decisions) - len(leaves) <= 3


def impurity(dice: Dice, ties: bool) -> Problem | None:
    story, size = dice.pick(STORIES), dice.pick([8, 10, 12])
    rows = [dice.pick(story.combinations()) for _ in range(size)]
    data = story.table(story.nominal, rows, dice.labels(size))
    run = Run.of(data, dialect="hunt", max_depth=1)
    if not is_clear(run, ties):
        return None
    node, splits = candidates_at(run)
    if [len(split.table) for split in splits] != [3, 2, 2] or splits[0].score(GINI) == 0:
        return None
    counts, ratio = node.records.counts, CRITERIA["gain_ratio"]
    measures = [CRITERIA[name] for name in ("gini", "entropy", "error")]
    names = [quoted(name) for name in story.nominal]

    def gains() -> Iterator[Markup]:
        for name, attribute, split in zip(names, data.table.attributes, splits, strict=True):
            values = ", ".join(map(str, attribute.values))
            yield paragraph(say("{} ({}) gives {}.", name, values, node.children(split)))
            yield formulas(*arithmetic.working(*node.weights(split), GINI))

    questions = [
        Question(
            "Find the Gini index, the entropy and the classification error of the whole table.",
            [formulas(*(arithmetic.impurity_line(counts, each) for each in measures))],
            in_words(*(figure(arithmetic.impurity_name(m), m.impurity(counts)) for m in measures)),
        ),
        Question(
            "Find each attribute's gain in Gini, with a branch for each value. Which is best?",
            list(gains()),
            in_words(best_named(node, splits)),
        ),
        Question(
            say("Find the gain in entropy of {}, and its gain ratio.", names[0]),
            [formulas(*arithmetic.working(*node.weights(splits[0]), ratio))],
            in_words(
                figure("gain", arithmetic.plain_gain(splits[0], ratio)),
                figure("gain ratio", splits[0].score(ratio)),
            ),
        ),
        Question("Write the tree that makes the best split of (b) alone.", [], as_tree(run.tree)),
    ]
    options = {"dialect": "hunt", "max_depth": "1"}
    return Problem("Impurity and gain", [shown_table(data)], questions, data, options)


def hunt(dice: Dice, ties: bool) -> Problem | None:
    story = dice.pick(STORIES)
    data = story.table(story.nominal, dice.some(story.combinations(), 10), dice.labels(10))
    run = Run.of(data, dialect="hunt")
    if not (_is_short(run) and is_clear(run, ties)):
        return None
    record = next(row for row in story.combinations() if row not in data.table.rows())
    values = [quoted(f"{n} = {value}") for n, value in zip(story.nominal, record, strict=True)]
    questions = [
        Question(
            "Grow the whole tree by Hunt's algorithm. Choose each test by its gain in Gini, and "
            "give it a branch for each value.",
            list(_growth(run, 0)),
            as_tree(run.tree),
        ),
        Question(
            say("What does your tree predict for {}?", joined(values, ", ")),
            [paragraph("The tree of the other tied split may say otherwise.")] * ties,
            in_words(quoted(str(run.tree.predict([record])[0]))),
        ),
    ]
    return Problem("Hunt's algorithm", [shown_table(data)], questions, data, {"dialect": "hunt"})


def cuts(dice: Dice, ties: bool) -> Problem | None:
    story, values = dice.pick(STORIES), dice.some(range(1, 31), 7)
    rows = [[value] for value in dice.some([*values, values[0]], 8)]  # no cut parts equal values
    data = story.table([story.number], rows, dice.labels(8))
    run = Run.of(data, dialect="cart")
    if not (_is_short(run) and is_clear(run, ties)):
        return None
    node, splits = candidates_at(run)
    order = ", ".join(map(str, sorted(values)))
    questions = [
        Question(
            "List the cuts that lie midway between neighbouring values, and find the gain in Gini "
            "of each. Which is best?",
            [paragraph(f"The distinct values are {order}."), *worked(node, splits)],
            in_words(best_named(node, splits)),
        ),
        Question("Go on until every leaf is pure.", list(_growth(run, 1)), as_tree(run.tree)),
    ]
    return Problem("Numeric cuts", [shown_table(data)], questions, data, {"dialect": "cart"})
