"""A problem on pruning a given tree: pessimistic, error-based, and by the weakest link."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactree.data import Counts
from exactree.exact import Exact, Rational, spell
from exactree.markup import Markup, Part, formulas, heading, maths, paragraph, quoted, say, table
from exactree.presentation.exercises.problem import Problem, Question, as_tree, figure, in_words
from exactree.presentation.exercises.tables import CLASSES, STORIES, Dice
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.document import tree_figure
from exactree.presentation.explanation.pruning import pruning as pruning_steps
from exactree.presentation.run import Run
from exactree.pruning import Comparison
from exactree.pruning.bounds import binomial, estimated_errors
from exactree.pruning.estimates import pessimistic_error
from exactree.pruning.weakest_link import link_strength
from exactree.tree import Branch, Tree
from exactree.tree.text import shown_counts

MIN_BRANCHES = 3
CONFIDENCE = Fraction(1, 4)
LEAD = Fraction(1, 20)  # in errors


def _errors(counts: Counts) -> Rational:
    return sum(counts) - max(counts)


def _subtrees(tree: Tree) -> tuple[Sequence[Rational], Sequence[int]]:
    """The training errors and the leaves of the subtree at each node."""
    errors = tree.fold(lambda leaf: _errors(leaf.counts), lambda _, below: sum(below))
    return errors, tree.fold(lambda _: 1, lambda _, below: sum(below))


def _numbered(tree: Tree) -> Markup:
    """The tree as a picture; or, in the formats that hold none, as a table of its nodes."""
    rows: list[list[Part]] = [
        [
            str(t),
            quoted(" and ".join(tree.path(t))) if t else "the root",
            shown_counts(node.counts),
            "" if isinstance(node, Branch) else quoted(CLASSES[node.label]),
        ]
        for t, node in enumerate(tree.nodes)
    ]
    listed = table([["node", "path", "counts", "leaf"], *rows], right={0})
    return replace(tree_figure(tree), text=listed.text, markdown=listed.markdown)


def _estimate(tree: Tree, penalty: Rational) -> Question:
    errors, size = _subtrees(tree)[0][0], sum(tree.nodes[0].counts)
    rate = pessimistic_error(errors, tree.leaf_count, size, penalty)
    line = f"pessimistic error = ({errors} + {tree.leaf_count} * {spell(penalty)}) / {size}"
    return Question(
        "Find the tree's training error rate, and its pessimistic error rate with a penalty of "
        f"{spell(penalty)} for each leaf.",
        [
            paragraph(f"Its {tree.leaf_count} leaves get {errors} of {size} records wrong."),
            formulas(f"{line} {arithmetic.result(rate)}"),
        ],
        in_words(
            figure("training error", Fraction(errors, size)), figure("pessimistic error", rate)
        ),
    )


def _bottom_up(run: Run) -> Iterator[Markup]:
    for step in pruning_steps(run, True, set(range(run.grown.node_count))):
        if step.nodes:
            yield from [heading(step.title, 3), *step.body]


def _weakest_link(tree: Tree) -> Question | None:
    (errors, leaves), size = _subtrees(tree), sum(tree.nodes[0].counts)
    strengths: dict[int, Exact] = {}
    lines = []
    for t, node in enumerate(tree.nodes):
        if isinstance(node, Branch):
            alone = _errors(node.counts)
            strengths[t] = link_strength(Fraction(alone - errors[t], size), leaves[t] - 1)
            terms = f"({alone}/{size} - {errors[t]}/{size}) / ({leaves[t]} - 1)"
            lines.append(f"node {t} = {terms} {arithmetic.result(strengths[t])}")
    weakest, *tied = (t for t in strengths if strengths[t] == min(strengths.values()))
    if tied or strengths[weakest] == 0:
        return None
    return Question(
        say(
            "Go back to the whole tree, and let it cost {}, where R is its training error rate. As "
            "{} rises from 0, which node is the first to become a leaf, and at what value?",
            maths("R + alpha * leaves"),
            maths("alpha"),
        ),
        [paragraph("A node goes at the rise in R for each leaf that is saved."), formulas(*lines)],
        in_words(say("node {}, at {}", str(weakest), figure("alpha", strengths[weakest]))),
    )


def _error_based(tree: Tree) -> Question | None:
    """The last branch has only leaves below it. The limits are given, as no hand can find them."""
    t, branch = [(t, node) for t, node in enumerate(tree.nodes) if isinstance(node, Branch)][-1]
    nodes = [tree.nodes[index].counts for index in (t, *branch.children)]
    sizes = [(sum(counts), _errors(counts)) for counts in nodes]
    limits = {
        (n, e): round(Fraction(estimated_errors(n, e, CONFIDENCE, binomial), n), 3)
        for n, e in sorted(sizes)
    }
    as_leaf, *below = (n * limits[n, e] for n, e in sizes)
    if abs(as_leaf - sum(below)) < LEAD:
        return None
    first, *rest = (f"{n} * {spell(limits[n, e])}" for n, e in sizes)
    rows = [[str(n), str(e), f"{float(limit):.3f}"] for (n, e), limit in limits.items()]
    return Question(
        "Error-based pruning charges a leaf its records times U, an upper limit on its error rate. "
        f"With these limits, for a confidence of 0.25, does it keep the split at node {t}?",
        [
            formulas(
                f"as a leaf = {first} = {spell(as_leaf)}",
                f"as a subtree = {' + '.join(rest)} = {spell(sum(below))}",
            )
        ],
        in_words("yes" if sum(below) < as_leaf else "no"),
        [table([["records", "errors", "U"], *rows], right=range(3))],
    )


def pruning(dice: Dice, ties: bool) -> Problem | None:
    story, penalty = dice.pick(STORIES), Fraction(dice.pick([2, 3, 4]), 2)
    chances = {row: dice.pick([0.1, 0.3, 0.7, 0.9]) for row in story.combinations()}
    rows = [dice.pick(list(chances)) for _ in range(50)]
    data = story.table(story.nominal, rows, [CLASSES[dice.random() < chances[row]] for row in rows])
    options: dict[str, Any] = {"dialect": "hunt", "max_depth": "2", "prune": "pessimistic"}
    run = Run.of(data, **options, penalty=penalty)
    tree, events = run.grown, [event for event in run.events if isinstance(event, Comparison)]
    if (
        len(events) < MIN_BRANCHES
        or not 1 < run.tree.leaf_count < tree.leaf_count
        or sum(event.as_leaf == event.as_subtree for event in events) != ties
        or any(len(set(node.counts)) == 1 for node in tree.nodes)
        or not (link := _weakest_link(tree))
        or not (bounded := _error_based(tree))
    ):
        return None
    given = [paragraph("This tree was grown on 50 records."), _numbered(tree)]
    pruned = Question(
        "Prune it from the bottom up by pessimistic error, with that penalty. A leaf wins a tie.",
        list(_bottom_up(run)),
        as_tree(run.tree),
    )
    questions = [_estimate(tree, penalty), pruned, link, bounded]
    return Problem("Pruning", given, questions, data, options | {"penalty": spell(penalty)})
