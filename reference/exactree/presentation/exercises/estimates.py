"""Problems on evaluation: the .632 bootstrap, and the interval around an accuracy."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from exactree.data import Dataset
from exactree.evaluation import bootstrap_632, confusion, to_decimal, wilson_limits
from exactree.exact import spell
from exactree.markup import Markup, Part, formulas, maths, paragraph, quoted, say, table
from exactree.presentation.exercises.problem import (
    Problem,
    Question,
    as_tree,
    figure,
    in_words,
    shown_table,
)
from exactree.presentation.exercises.splitting import candidates_at, is_clear, worked
from exactree.presentation.exercises.tables import CLASSES, STORIES, Dice
from exactree.presentation.explanation import arithmetic
from exactree.presentation.run import Run

ROWS, SAMPLES, DRAWS = 6, 3, 30


def _listed(rows: Sequence[int]) -> str:
    return ", ".join(str(row + 1) for row in rows)


def _stump(data: Dataset) -> Run | None:
    """One cut, if it is plainly the best and its two sides predict different classes."""
    run = Run.of(data, dialect="cart", max_depth=1)
    is_useful = len({node.label for node in run.tree.nodes[1:]}) == 2
    return run if is_useful and is_clear(run, ties=False) else None


def _samples(dice: Dice, data: Dataset) -> dict[tuple[int, ...], Run]:
    samples: dict[tuple[int, ...], Run] = {}
    for _ in range(DRAWS):
        rows = tuple(sorted(dice.pick(range(ROWS)) for _ in range(ROWS)))
        if len(samples) < SAMPLES and len(set(rows)) < ROWS and (run := _stump(data.take(rows))):
            samples[rows] = run
    return samples


def _out_of_bag(
    data: Dataset, samples: dict[tuple[int, ...], Run]
) -> tuple[Markup, list[Fraction]]:
    lines: list[list[Part]] = [["sample", "cut", "children", "gain", "left out", "accuracy"]]
    accuracies = []
    for number, (rows, run) in enumerate(samples.items(), 1):
        left_out = sorted(set(range(ROWS)).difference(rows))
        accuracies.append(confusion(run.tree, data.take(left_out)).accuracy)
        node, split = candidates_at(run)[0], run.decisions[0].split
        assert split is not None
        cut: list[Part] = [
            node.words(split),
            node.children(split),
            str(split.score(node.rules.criterion)),
        ]
        lines.append([str(number), *cut, _listed(left_out), str(accuracies[-1])])
    return table(lines, right={0, 3, 5}), accuracies


def bootstrap(dice: Dice, ties: bool) -> Problem | None:
    story, values = dice.pick(STORIES), sorted(dice.some(range(2, 41, 2), ROWS))
    data = story.table([story.number], [[value] for value in values], dice.labels(ROWS))
    if not (whole := _stump(data)) or len(samples := _samples(dice, data)) < SAMPLES:
        return None
    training, (tested, accuracies) = (
        confusion(whole.tree, data).accuracy,
        _out_of_bag(data, samples),
    )
    estimate, chance = bootstrap_632(accuracies, training), 1 - Fraction(ROWS - 1, ROWS) ** ROWS
    mean = f"({' + '.join(map(str, accuracies))}) / {SAMPLES}"
    drawn = [[str(number), _listed(rows)] for number, rows in enumerate(samples, 1)]
    given = [
        paragraph(
            "A learner makes the one cut of highest gain in Gini, midway between two values, and "
            "a value on the cut goes with the lower ones. Here are its data, and bootstrap samples."
        ),
        shown_table(data),
        table([["sample", "rows"], *drawn], right={0}),
    ]
    questions = [
        Question(
            "What is the chance that a given row is in a bootstrap sample of this table?",
            [formulas(f"chance = 1 - ({ROWS - 1}/{ROWS})^{ROWS} {arithmetic.result(chance)}")],
            in_words(figure("chance", chance)),
        ),
        Question(
            "Write the tree that the learner grows on the whole table.",
            list(worked(*candidates_at(whole))),
            as_tree(whole.tree),
        ),
        Question(
            "Grow a tree on each sample, and find its accuracy on the rows that were left out.",
            [paragraph("A row counts as often as it was drawn."), tested],
            in_words(*(figure(f"sample {k}", each) for k, each in enumerate(accuracies, 1))),
        ),
        Question(
            "Find the .632 estimate of the accuracy, with the tree of (b) for the training part.",
            [
                paragraph(f"The tree of (b) gets {training * ROWS} of its {ROWS} rows right."),
                formulas(
                    f"estimate = 0.632 * {mean} + 0.368 * {training} {arithmetic.cost(estimate)}"
                ),
            ],
            in_words(maths(f"estimate {arithmetic.cost(estimate)}")),
        ),
    ]
    return Problem("The bootstrap", given, questions, data, {"dialect": "cart", "max_depth": "1"})


def _ends(accuracy: Fraction, size: int) -> list[float]:
    """With z as a student has it, so that the last digit is the student's too."""
    return list(map(float, wilson_limits(to_decimal(accuracy), Decimal(size), Decimal("1.96"))))


def _limits(accuracy: Fraction, size: int) -> Iterator[Markup]:
    a, (low, high) = spell(accuracy), _ends(accuracy, size)
    yield formulas(
        f"centre = (2 * {size} * {a} + 1.96^2) / (2 * ({size} + 1.96^2)) ~ {(low + high) / 2:.5f}",
        f"margin = 1.96 * sqrt(1.96^2 + 4 * {size} * {a} * {spell(1 - accuracy)})"
        f" / (2 * ({size} + 1.96^2)) ~ {(high - low) / 2:.5f}",
    )


def _interval(words: Part, accuracy: Fraction, size: int) -> Question:
    low, high = _ends(accuracy, size)
    return Question(words, list(_limits(accuracy, size)), in_words(f"{low:.3f} to {high:.3f}"))


def interval(dice: Dice, ties: bool) -> Problem | None:
    story, size, times = dice.pick(STORIES), dice.pick([40, 50, 100, 200]), dice.pick([4, 5, 10])
    negatives = dice.pick(range(size * 2 // 5, size * 3 // 5))
    missed, alarms = (dice.pick(range(1, size // 5)) for _ in CLASSES)
    matrix = [[negatives - alarms, alarms], [missed, size - negatives - missed]]
    accuracy = 1 - Fraction(missed + alarms, size)
    claim = Fraction(dice.pick(range(55, 96, 5)), 100)
    ranges = [_ends(accuracy, n) for n in (size, size * times)]
    if any(abs(end - claim) < 0.005 for ends in ranges for end in ends):
        return None
    rows: list[list[Part]] = [
        [quoted(name), *map(str, row)] for name, row in zip(CLASSES, matrix, strict=True)
    ]
    given = [
        paragraph(say("A tree for {} is tested on new records.", quoted(story.target))),
        table([["true \\ predicted", *map(quoted, CLASSES)], *rows], right={1, 2}),
    ]
    right = f"accuracy = ({matrix[0][0]} + {matrix[1][1]}) / {size} = {spell(accuracy)}"
    questions = [
        Question("Find its accuracy.", [formulas(right)], in_words(figure("accuracy", accuracy))),
        _interval(
            say(
                "Find the 95% interval for its true accuracy: each p with {}, for N tests.",
                maths("|accuracy - p| <= 1.96 * sqrt(p * (1 - p) / N)"),
            ),
            accuracy,
            size,
        ),
        _interval(
            f"Do so for the same accuracy on {size * times:,} records.", accuracy, size * times
        ),
        Question(
            f"Does the test of (b) rule out a true accuracy of {spell(claim)}? Does that of (c)?",
            [paragraph("A value is ruled out if it lies outside the interval.")],
            in_words(*("no" if low < claim < high else "yes" for low, high in ranges)),
        ),
    ]
    return Problem("The interval around an accuracy", given, questions)
