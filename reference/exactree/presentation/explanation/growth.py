"""One node's growth: its records, its impurity, and why it split or stopped."""

from collections.abc import Iterator

from exactree.candidate import Gap, Split
from exactree.data import Counts
from exactree.exact import spell
from exactree.hunt import Decision
from exactree.markup import (
    Markup,
    Part,
    formulas,
    heading,
    joined,
    maths,
    paragraph,
    quoted,
    say,
    some,
)
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.choice import choice
from exactree.presentation.explanation.contest import Contest
from exactree.presentation.run import Run
from exactree.stopping import Stop, weighted_gain
from exactree.tree import Branch, Spread, Stay, Surrogates, Tree
from exactree.tree.drawing.cards import MAX_LISTED_CLASSES
from exactree.tree.text import outcomes, shown, shown_count, shown_counts

MAX_CONDITIONS = 3
MAX_HEADING = 80

# The options behind each reason to stop.
_LIMITS = {
    Stop.DEPTH: ["max_depth"],
    Stop.SIZE: ["min_split", "min_split_weight"],
    Stop.IMPURITY: ["min_impurity"],
    Stop.GAIN: ["min_gain", "min_weighted_gain"],
    Stop.LEAF_BUDGET: ["max_leaves"],
}


def title(verb: str, tree: Tree, index: int) -> Markup:
    """A heading for a node, with as many of the last conditions on its path as fit."""
    if not index:
        return heading(f"{verb} 0: the root")
    path = tree.path(index)
    kept = path[-MAX_CONDITIONS:]
    while len(" and ".join(kept)) > MAX_HEADING:
        del kept[0]
    if not kept:
        return heading(f"{verb} {index}, a child of node {tree.parents[index]}")
    conditions = joined(["..."] * (kept != path) + list(map(quoted, kept)), " and ")
    return heading(say("{} {}: {}", verb, str(index), conditions))


def class_name(tree: Tree, label: int) -> Markup:
    return quoted(shown(tree.schema.classes[label]))


def by_class(tree: Tree, counts: Counts, full: bool) -> Markup:
    present = [(label, count) for label, count in enumerate(counts) if count]
    return some([say("{} {}", shown_count(n), class_name(tree, c)) for c, n in present], full)


def _contents(tree: Tree, decision: Decision, full: bool) -> Iterator[Markup]:
    records = decision.records
    if not records:
        return
    size = figure.counted(len(records), "record")
    if records.weight != len(records):
        size += f" of total weight {shown_count(records.weight)}"
    yield paragraph(say("It holds {}: {}.", size, by_class(tree, records.counts, full)))
    yield formulas(figure.impurity_line(records.counts, decision.rules.criterion))


def _stage_one(decision: Decision) -> Iterator[Markup]:
    axes = sum(normal.axis is not None for normal in decision.normals)
    if oblique := len(decision.normals) - axes:
        yield paragraph(
            f"Stage one lists {figure.counted(axes, 'axis', 'axes')} and "
            f"{figure.counted(oblique, 'oblique normal')} [TWO-2]. Stage two projects the records "
            "on each, and looks for a threshold [TWO-3]."
        )


def _limits(decision: Decision, stop: Stop) -> Part:
    values = {name: getattr(decision.rules, name) for name in _LIMITS.get(stop, [])}
    named = [quoted(f"{k}={spell(v)}") for k, v in values.items() if v or stop is Stop.DEPTH]
    return say(" ({})", joined(named, ", ")) if named else ""


def _stopped(tree: Tree, decision: Decision, stop: Stop) -> Iterator[Markup]:
    records, rules, counts = decision.records, decision.rules, decision.node.counts
    if stop is Stop.GAIN and decision.split and rules.min_weighted_gain:
        gain = weighted_gain(decision.split, records, rules.criterion)
        yield formulas(f"weighted gain {figure.result(gain)}")
    why = "" if records.is_pure else ", its majority" if records else ", its parent's majority"
    if records and counts.count(max(counts)) > 1:
        why = ", the first of the classes that tie [HUNT-5]"
    yield paragraph(
        say("It is a leaf, as {}{} [{}].", stop.reason, _limits(decision, stop), stop.clause),
        say("It predicts {}{}.", class_name(tree, decision.node.label), why),
    )


def _gap(split: Split) -> Part:
    if not isinstance(split.shape, Gap) or split.shape.above is None:
        return ""
    below, above = (maths(spell(end)) for end in split.shape.ends)
    return say("Any threshold between {} and {} would divide them alike [TIE-4].", below, above)


def _unplaced(tree: Tree, branch: Branch, split: Split, decision: Decision) -> Part:
    """What becomes of the records that the test cannot place."""
    if not split.aside:
        return ""
    weight = shown_count(decision.records.unscaled([split.aside])[0])
    start = f"A weight of {weight} lacks the value, and was set aside in the score [MISS-2]. It"
    if isinstance(route := branch.missing, Spread):
        return f"{start} is shared among the children, in proportion to their weights [MISS-3]."
    if isinstance(route, Surrogates) and route.tests:
        tests = [quoted(outcomes(s.test, Stay(), tree.attributes)[0]) for s in route.tests]
        return say("{} follows the first of {} that applies [MISS-4].", start, joined(tests, ", "))
    stays = isinstance(route.fallback if isinstance(route, Surrogates) else route, Stay)
    return f"{start} {'stays at this node' if stays else 'goes to one child'}."


def _divided(tree: Tree, index: int, decision: Decision, full: bool) -> Markup:
    branch, split = tree.nodes[index], decision.split
    assert isinstance(branch, Branch)
    assert split is not None
    is_wide = len(branch.counts) > MAX_LISTED_CLASSES
    children = [
        joined([f"node {c}", "" if is_wide else f" {shown_counts(tree.nodes[c].counts)}"])
        for c in branch.children
    ]
    return paragraph(
        say("The records go on to {}.", some(children, full)),
        _gap(split),
        _unplaced(tree, branch, split, decision),
    )


def growth(run: Run, index: int, full: bool) -> Iterator[Markup]:
    """What happened when growth reached a node."""
    tree, decision = run.grown, run.decisions[index]
    yield title("Node", tree, index)
    yield from _contents(tree, decision, full)
    if decision.split is not None or decision.stop is Stop.NO_SPLIT:
        yield from _stage_one(decision)
        yield from choice(Contest(decision, full))
    if decision.stop is None:
        yield _divided(tree, index, decision, full)
    else:
        yield from _stopped(tree, decision, decision.stop)
