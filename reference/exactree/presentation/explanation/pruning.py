"""Each decision of pruning, as a step that also says what it does to the grown tree."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from fractions import Fraction

from exactree.exact import spell
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.growth import class_name, some, title
from exactree.presentation.markup import (
    Markup,
    Part,
    formulas,
    heading,
    joined,
    maths,
    paragraph,
    say,
    table,
)
from exactree.presentation.run import Run
from exactree.pruning import AlphaChoice, Comparison, ErrorBased, Pessimistic, ReducedError
from exactree.pruning.estimates import RESOLUTION
from exactree.rules import Pass, Pruner
from exactree.tree import Branch, Leaf, Tree
from exactree.tree.text import shown_count, shown_counts

MAX_STEPS = 24


@dataclass(frozen=True)
class Step:
    """Some blocks about some nodes, which are numbered as in the grown tree."""

    blocks: Sequence[Markup]
    nodes: Sequence[int] = ()
    leaves: Mapping[int, Leaf] = field(default_factory=dict)  # what now stands at a branch
    raised: int | None = None  # the node that takes the place of `nodes[0]`


@dataclass(frozen=True)
class Trimming:
    """One pass. `numbers` gives the grown tree's number for each node that the pass began with."""

    grown: Tree
    event: Pass
    numbers: Mapping[int, int]
    wanted: Set[int]
    full: bool

    def wants(self, *indices: int) -> bool:
        return any(self.numbers[index] in self.wanted for index in indices)

    def named(self, indices: Sequence[int]) -> Markup:
        nodes = some([joined([str(self.numbers[i])]) for i in indices], self.full)
        return say("node{} {}", "s" * (len(indices) > 1), nodes)

    def cutting(self, indices: Sequence[int], *blocks: Markup) -> Step:
        nodes = {self.numbers[i]: self.event.before.nodes[i] for i in indices}
        leaves = {i: Leaf(node.label, node.counts) for i, node in nodes.items()}
        return Step(blocks, list(leaves), leaves)


def _counterparts(before: Tree, after: Tree) -> dict[int, int]:
    """For each node that is left after some cuts, its number before them."""
    numbers = {0: 0}
    for index, node in enumerate(after.nodes):
        if isinstance(node, Branch) and isinstance(old := before.nodes[numbers[index]], Branch):
            numbers.update(zip(node.children, old.children, strict=True))
    return numbers


def _method(pruner: Pruner) -> str:
    if isinstance(pruner, Pessimistic):
        return f"A leaf costs its training errors and a penalty of {spell(pruner.penalty)}"
    if isinstance(pruner, ErrorBased):
        return (
            "A leaf costs its weight times an upper limit on its error rate, by the "
            f"{pruner.bound} bound at confidence {spell(pruner.confidence)}"
        )
    if isinstance(pruner, ReducedError):
        return "A leaf costs its errors on the records that were held out of growth"
    return "A leaf costs its training errors"


def _costs(event: Comparison, pruner: Pruner) -> Iterator[str]:
    weight, working = sum(event.counts), ""
    if isinstance(pruner, Pessimistic):
        errors = figure.amount(weight - event.counts[event.branch.label])
        working = f" = {errors} + {spell(pruner.penalty)}"
    elif isinstance(pruner, ErrorBased) and weight:
        working = f" = {figure.amount(weight)} * {figure.decimal(event.as_leaf / Fraction(weight))}"
    yield f"as a leaf{working} {figure.cost(event.as_leaf)}"
    staying = event.as_subtree - sum(event.child_costs)
    terms = list(map(figure.amount, [*event.child_costs, *[staying] * bool(staying)]))
    yield f"as a subtree = {figure.summed(terms)} {figure.cost(event.as_subtree)}"
    if event.as_raised is not None:
        yield f"with its largest branch raised {figure.cost(event.as_raised)}"


def _outcome(event: Comparison, trimming: Trimming) -> Markup:
    slack = event.slack - RESOLUTION * isinstance(trimming.event.pruner, ErrorBased)
    margin = f", give or take {figure.amount(slack)}" * bool(slack)
    if event.action == "keep":
        margin = f", by more than {figure.amount(slack)}" * bool(slack)
        return paragraph(f"The subtree costs least{margin}, so it is kept.")
    if event.action == "raise":
        raised = trimming.named([event.children[event.largest]])
        sentence = "Raising costs no more{}, so {} takes this node's place and all its records"
        return paragraph(say(sentence + " [PRUNE-5].", margin, raised))
    tie = "On a tie the smaller tree wins [PRUNE-1]." * (event.as_leaf == event.as_subtree)
    return paragraph(f"The leaf costs no more{margin}, so it replaces the subtree [PRUNE-4].", tie)


def _compared(event: Comparison, trimming: Trimming) -> Step:
    index, weight, label = trimming.numbers[event.origin], sum(event.counts), event.branch.label
    facts = say(
        "As a leaf it would predict {} for {}, and get {} of {} wrong.",
        class_name(trimming.grown, label),
        shown_counts(event.counts),
        shown_count(weight - event.counts[label]),
        shown_count(weight),
    )
    blocks = [
        title("Pruning node", trimming.grown, index),
        paragraph(facts),
        formulas(*_costs(event, trimming.event.pruner)),
        _outcome(event, trimming),
    ]
    if event.action == "raise":
        return Step(blocks, [index], raised=trimming.numbers[event.children[event.largest]])
    return Step(blocks, [index], {index: event.branch.as_leaf()} if event.action != "keep" else {})


def step_taken(event: AlphaChoice) -> int:
    """The step of the path on which the chosen α lies."""
    return bisect_right([step.alpha for step in event.path.steps], event.alpha) - 1


def _links(event: AlphaChoice) -> list[list[int]]:
    """The highest branches that each step of the path cuts."""
    path = event.path
    alphas, parents = [step.alpha for step in path.steps], path.tree.parents
    links: list[list[int]] = [[] for _ in alphas]
    for index, alpha in sorted(path.alphas.items()):
        if not index or path.alphas[parents[index]] > alpha:
            links[bisect_left(alphas, alpha)].append(index)
    return links


def _path_table(event: AlphaChoice, trimming: Trimming, links: list[list[int]]) -> Iterator[Markup]:
    steps, chosen = event.path.steps, step_taken(event)
    start = 0 if trimming.full else max(min(chosen - MAX_STEPS // 2, len(steps) - MAX_STEPS), 0)
    listed = range(len(steps))[start : None if trimming.full else start + MAX_STEPS]
    rows: list[list[Part]] = [
        ["", "alpha", "leaves", "R", *["CV error"] * bool(event.errors), "cuts"]
    ]
    for k in listed:
        alpha, risk = map(figure.both, (steps[k].alpha, steps[k].risk))
        errors = [figure.both(rate) for rate in event.errors[k : k + 1]]
        cuts = trimming.named(links[k]) if links[k] else ""
        rows.append(["*" * (k == chosen), alpha, str(steps[k].leaves), risk, *errors, cuts])
    yield table(rows, right=range(1, len(rows[0]) - 1))
    if len(listed) < len(steps):
        yield paragraph(f"Of {len(steps):,} steps, these are the nearest to the chosen one.")


def _why_alpha(event: AlphaChoice, pruner: Pruner) -> Markup:
    alpha = maths(f"alpha {figure.result(event.alpha)}")
    if event.errors:
        near = "within one standard error of" if getattr(pruner, "cv_rule", "") == "1se" else "at"
        reason = f"it gives the smallest tree {near} the least cross-validated error [PRUNE-13]"
        return paragraph(say("The choice (*) is {}: {}.", alpha, reason))
    return paragraph(say("At {}, the tree is the one marked *.", alpha))


def _fate(event: AlphaChoice, trimming: Trimming) -> Iterator[Markup]:
    """Where one branch alone is asked about, the α that ends it."""
    for index, alpha in event.path.alphas.items() if len(trimming.wanted) == 1 else ():
        if trimming.wants(index):
            end, fate = (
                maths(f"alpha {figure.result(alpha)}"),
                "stays" if event.alpha < alpha else "goes",
            )
            yield paragraph(
                say("The test at {} lasts until {}, so it {}.", trimming.named([index]), end, fate)
            )


def _weakest_links(event: AlphaChoice, trimming: Trimming) -> Iterator[Step]:
    pruner, steps, links = trimming.event.pruner, event.path.steps, _links(event)
    risk = "impurity" if getattr(pruner, "risk", "") == "impurity" else "error rate"
    method = say(
        f"A tree costs {{}}, where R is its {risk} on the training records [PRUNE-11]. As {{}} "
        "rises, the weakest links are cut in turn [PRUNE-12].",
        maths("R + alpha * leaves"),
        maths("alpha"),
    )
    tables = _path_table(event, trimming, links)
    choice = _why_alpha(event, pruner)
    yield Step([heading("Pruning"), paragraph(method), *tables, choice, *_fate(event, trimming)])
    for k in (k for k in range(step_taken(event) + 1) if trimming.wants(*links[k])):
        working = [paragraph("Growth did not lower R here at all, so this goes at any price.")]
        if k:
            now, then = steps[k], steps[k - 1]
            saved = f"({figure.brief(now.risk)} - {figure.brief(then.risk)})"
            line = f"alpha = {saved} / ({then.leaves} - {now.leaves}) {figure.result(now.alpha)}"
            working = [
                paragraph("No other cut adds so little to R for each leaf saved:"),
                formulas(line),
            ]
        yield trimming.cutting(
            links[k], heading(say("Cutting {}", trimming.named(links[k]))), *working
        )


def _steps(trimming: Trimming, given: Sequence[object]) -> Iterator[Step]:
    pruner, before, after = trimming.event.pruner, trimming.event.before, trimming.event.after
    if comparisons := [event for event in given if isinstance(event, Comparison)]:
        order = "Each branch is judged after those below it [PRUNE-3]."
        yield Step([heading("Pruning"), paragraph(f"{_method(pruner)} [{pruner.clause}].", order)])
        yield from (
            _compared(event, trimming) for event in comparisons if trimming.wants(event.origin)
        )
    elif choices := [event for event in given if isinstance(event, AlphaChoice)]:
        yield from _weakest_links(choices[0], trimming)
    elif after.nodes != before.nodes and not pruner.moves_splits:
        kept = _counterparts(before, after).items()
        cut = [old for new, old in kept if type(before.nodes[old]) is not type(after.nodes[new])]
        sentence = say(
            "The dialect's rule [{}] cuts {}.", pruner.clause, trimming.named(sorted(cut))
        )
        yield trimming.cutting(cut, heading("Pruning"), paragraph(sentence))


def pruning(run: Run, full: bool, wanted: Set[int]) -> Iterator[Step]:
    """The steps of every pass that bear on the wanted nodes, in the order of the run."""
    if all(isinstance(run.grown.nodes[index], Leaf) for index in wanted):
        return
    for event, given in run.passes:
        numbers = _counterparts(run.grown, event.before)
        yield from _steps(Trimming(run.grown, event, numbers, wanted, full), given)
