"""One node's growth: its records, its impurity, and why it split or stopped."""

from collections.abc import Iterator

from exactree.candidate import Gap, Split
from exactree.data import Counts
from exactree.dialect import Finder
from exactree.directions.fixed import Fixed
from exactree.directions.names import FINDERS
from exactree.exact import decimal_value, spell
from exactree.hunt import Decision
from exactree.markup import Markup, Part, formulas, joined, paragraph, quoted, say, some, table
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.candidates import Candidates
from exactree.presentation.explanation.charts import charts
from exactree.presentation.explanation.choice import choice
from exactree.presentation.explanation.rows import rows_table
from exactree.presentation.explanation.steps import Step, node_link
from exactree.presentation.run import Run
from exactree.stopping import Stop, weighted_gain
from exactree.tree import Branch, Normal, Spread, Stay, Surrogates, Tree
from exactree.tree.drawing.cards import MAX_LISTED_CLASSES
from exactree.tree.text import outcomes, shown, shown_count, shown_counts

MAX_CONDITIONS = 3
MAX_HEADING = 80
MAX_ROWS, MAX_COLUMNS = 16, 8  # of a node whose records are listed

# The options behind each reason to stop.
_LIMITS = {
    Stop.DEPTH: ["max_depth"],
    Stop.SIZE: ["min_split", "min_split_weight"],
    Stop.IMPURITY: ["min_impurity"],
    Stop.GAIN: ["min_gain", "min_weighted_gain"],
    Stop.LEAF_BUDGET: ["max_leaves"],
}


def title(verb: str, tree: Tree, index: int) -> Part:
    """A heading for a node, with as many of the last conditions on its path as fit."""
    if not index:
        return f"{verb} 0: the root"
    path = tree.path(index)
    kept = path[-MAX_CONDITIONS:]
    while len(" and ".join(kept)) > MAX_HEADING:
        del kept[0]
    if not kept:
        return f"{verb} {index}, a child of node {tree.parents[index]}"
    conditions = joined(["..."] * (kept != path) + list(map(quoted, kept)), " and ")
    return say("{} {}: {}", verb, str(index), conditions)


def class_name(tree: Tree, label: int) -> Markup:
    return quoted(shown(tree.schema.classes[label]))


def by_class(tree: Tree, counts: Counts, full: bool) -> Markup:
    present = [(label, count) for label, count in enumerate(counts) if count]
    are_words = all(str(name)[:1].isalpha() for name in tree.schema.classes)
    pair = "{} {}" if are_words else "{} of class {}"
    return some([say(pair, shown_count(n), class_name(tree, c)) for c, n in present], full)


def _contents(run: Run, node: Candidates, listed: bool) -> Iterator[Markup]:
    tree, records = run.grown, node.records
    if not records:
        return
    size = arithmetic.counted(len(records), "record")
    if records.weight != len(records):
        size += f" of total weight {shown_count(records.weight)}"
    yield paragraph(say("It holds {}: {}.", size, by_class(tree, records.counts, node.full)))
    is_small = len(records) <= MAX_ROWS and len(tree.attributes) <= MAX_COLUMNS
    if listed and is_small and not records.is_pure:
        shown_normals = node.oblique if len(node.oblique) <= 2 else _winning_normal(node)
        normals = {node.symbol(normal): normal for normal in shown_normals}
        yield rows_table(records, normals, numbered=len(records.data) == len(run.data))
    yield formulas(arithmetic.impurity_line(records.counts, node.rules.criterion))


def _winning_normal(node: Candidates) -> list[Normal]:
    """The winner's normal, if it is oblique."""
    split = node.decision.split
    return [normal for normal in node.oblique if split and normal == split.feature]


def _method(finder: Finder) -> str:
    if isinstance(finder, Fixed):
        return "given"
    names = (name for name, known in FINDERS.items() if type(known) is type(finder))
    return next(names, shown(getattr(finder, "__name__", type(finder).__name__)))


def _stage_one(node: Candidates) -> Iterator[Markup]:
    if not node.oblique:
        return
    axes = arithmetic.counted(len(node.decision.normals) - len(node.oblique), "axis", "axes")
    methods: dict[Normal, str] = {}
    for finder in reversed(node.rules.directions):  # the first to offer a normal is its source
        methods.update(dict.fromkeys(finder(node.records, node.rules), _method(finder)))
    rows: list[list[Part]] = [
        [f"w{k}", quoted(methods.get(normal, "?")), quoted(node.subject(normal))]
        for k, normal in enumerate(node.oblique, 1)
    ]
    listed, omitted = node.cut(rows)
    winning = [rows[node.oblique.index(normal)] for normal in _winning_normal(node)]
    has_times = any(attribute.time_kind for attribute in node.records.data.table.attributes)
    yield paragraph(
        f"Stage one lists {axes} and {arithmetic.counted(len(rows), 'oblique normal')} [TWO-2].",
        "Stage two projects the records on each, and looks for a threshold [TWO-3].",
        "A date or a duration counts in seconds, a date's from 1970." * has_times,
        omitted,
    )
    yield table([["normal", "from", "w*x"], *listed, *(r for r in winning if r not in listed)])


def _projections(node: Candidates) -> Iterator[Markup]:
    """w·x with the numbers put in, for the record on each side of an oblique threshold."""
    split, rows = node.decision.split, node.records.data.table
    for normal in _winning_normal(node):
        if not (split and isinstance(gap := split.shape, Gap) and gap.above is not None):
            continue
        values, lines = normal.project(rows, node.records.rows).values, []
        for side, end in {"below": gap.below, "above": gap.above}.items():
            row = rows.take([next(row for row in node.records.rows if values[row] == end)])
            terms = [
                f"{spell(w)} * {spell(decimal_value(row.columns[j][0]))}" for j, w in normal.terms
            ]
            total = arithmetic.summed(terms).replace("+ -", "- ")
            lines.append(f"{side} = {total} = {spell(gap.exact(end))}")
        yield paragraph("The nearest record on each side of the threshold projects to:")
        yield formulas(*lines)


def _limits(decision: Decision, stop: Stop) -> Part:
    values = {name: getattr(decision.rules, name) for name in _LIMITS.get(stop, [])}
    named = [quoted(f"{k}={spell(v)}") for k, v in values.items() if v or stop is Stop.DEPTH]
    return say(" ({})", joined(named, ", ")) if named else ""


def _stopped(tree: Tree, decision: Decision, stop: Stop) -> Iterator[Markup]:
    records, rules, counts = decision.records, decision.rules, decision.node.counts
    if stop is Stop.GAIN and decision.split and rules.min_weighted_gain:
        gain = weighted_gain(decision.split, records, rules.criterion)
        yield formulas(f"weighted gain {arithmetic.result(gain)}")
    why = "" if records.is_pure else ", its majority" if records else ", its parent's majority"
    if records and counts.count(max(counts)) > 1:
        why = ", the first of the classes that tie [HUNT-5]"
    yield paragraph(
        say("It is a leaf, as {}{}{}.", stop.reason, _limits(decision, stop), f" [{stop.clause}]"),
        say("It predicts {}{}.", class_name(tree, decision.node.label), why),
    )


def _gap(tree: Tree, split: Split) -> Part:
    if not isinstance(split.shape, Gap) or split.shape.above is None:
        return ""
    normal = split.feature
    assert isinstance(normal, Normal)
    below, above = (arithmetic.position(normal, end, tree.attributes) for end in split.shape.ends)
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
        joined([node_link(c), "" if is_wide else f" {shown_counts(tree.nodes[c].counts)}"])
        for c in branch.children
    ]
    return paragraph(
        say("The records go on to {}.", some(children, full)),
        _gap(tree, split),
        _unplaced(tree, branch, split, decision),
    )


def _blocks(run: Run, index: int, full: bool, drawn: bool, listed: bool) -> Iterator[Markup]:
    tree, decision = run.grown, run.decisions[index]
    node = Candidates(decision, full)
    yield from _contents(run, node, listed)
    if decision.split is not None or decision.stop is Stop.NO_SPLIT:
        yield from _stage_one(node)
        yield from charts(node) if drawn else ()
        yield from choice(node.selection, node)
        yield from _projections(node)
    if decision.stop is None:
        yield _divided(tree, index, decision, full)
    else:
        yield from _stopped(tree, decision, decision.stop)


def growth(run: Run, index: int, full: bool, *, drawn: bool = False, listed: bool = True) -> Step:
    """What happened when growth reached a node. `drawn` adds charts, and `listed` its few rows."""
    body = list(_blocks(run, index, full, drawn, listed))
    return Step(title("Node", run.grown, index), body, [index])
