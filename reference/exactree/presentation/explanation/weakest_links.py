"""Cost-complexity pruning: the path, the choice of α, and each weakest link."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from exactree.markup import Markup, Part, formulas, maths, paragraph, say, table
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.pruning import steps_of
from exactree.presentation.explanation.steps import PruningPass, Step
from exactree.pruning import AlphaChoice, CostComplexity

MAX_STEPS = 24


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


def _path_table(event: AlphaChoice, told: PruningPass, links: list[list[int]]) -> Iterator[Markup]:
    steps, chosen = event.path.steps, step_taken(event)
    start = 0 if told.full else max(min(chosen - MAX_STEPS // 2, len(steps) - MAX_STEPS), 0)
    listed = range(len(steps))[start : None if told.full else start + MAX_STEPS]
    rows: list[list[Part]] = [
        ["", "alpha", "leaves", "R", *["CV error"] * bool(event.errors), "cuts"]
    ]
    for k in listed:
        alpha, risk = map(arithmetic.both, (steps[k].alpha, steps[k].risk))
        errors = [arithmetic.both(rate) for rate in event.errors[k : k + 1]]
        cuts = told.named(links[k]) if links[k] else ""
        rows.append(["*" * (k == chosen), alpha, str(steps[k].leaves), risk, *errors, cuts])
    yield table(rows, right=range(1, len(rows[0]) - 1))
    if len(listed) < len(steps):
        yield paragraph(f"Of {len(steps):,} steps, these are the nearest to the chosen one.")


def _why_alpha(event: AlphaChoice, pruner: CostComplexity) -> Markup:
    alpha = maths(f"alpha {arithmetic.result(event.alpha)}")
    if event.errors:
        near = "within one standard error of" if pruner.cv_rule == "1se" else "at"
        reason = f"it gives the smallest tree {near} the least cross-validated error [PRUNE-13]"
        return paragraph(say("The tree is pruned at {}: {}.", alpha, reason))
    return paragraph(say("The tree is pruned at {}.", alpha))


def _fate(event: AlphaChoice, told: PruningPass) -> Iterator[Markup]:
    """Where one branch alone is asked about, the α that ends it."""
    for index, alpha in event.path.alphas.items() if len(told.wanted) == 1 else ():
        if told.wants(told.numbers[index]):
            end, fate = (
                maths(f"alpha {arithmetic.result(alpha)}"),
                "stays" if event.alpha < alpha else "goes",
            )
            yield paragraph(
                say("The test at {} lasts until {}, so it {}.", told.named([index]), end, fate)
            )


@steps_of.register
def weakest_links(pruner: CostComplexity, told: PruningPass) -> Iterator[Step]:
    event = next((event for event in told.events if isinstance(event, AlphaChoice)), None)
    if event is None:
        return
    steps, links = event.path.steps, _links(event)
    risk = "impurity" if pruner.risk == "impurity" else "error rate"
    method = say(
        f"A tree costs {{}}, where R is its {risk} on the training records [PRUNE-11]. As {{}} "
        "rises, the weakest links are cut in turn [PRUNE-12].",
        maths("R + alpha * leaves"),
        maths("alpha"),
    )
    choice = _why_alpha(event, pruner)
    body = [paragraph(method), choice, *_path_table(event, told, links), *_fate(event, told)]
    yield Step("Pruning", body, conclusion=choice)
    for k in (k for k in range(step_taken(event) + 1) if links[k]):
        working = [paragraph("Growth did not lower R here at all, so this goes at any price.")]
        if k:
            now, then = steps[k], steps[k - 1]
            saved = f"({arithmetic.brief(now.risk)} - {arithmetic.brief(then.risk)})"
            line = (
                f"alpha = {saved} / ({then.leaves} - {now.leaves}) {arithmetic.result(now.alpha)}"
            )
            working = [
                paragraph("No other cut adds so little to R for each leaf saved:"),
                formulas(line),
            ]
        yield told.cutting(links[k], say("Cutting {}", told.named(links[k])), *working)
