"""Cost-complexity pruning: the path, the choice of α, and each weakest link."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from exactree.dialect import Pruner
from exactree.markup import (
    Markup,
    Part,
    formulas,
    heading,
    maths,
    paragraph,
    say,
    table,
)
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.trimming import Step, Trimming
from exactree.pruning import AlphaChoice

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


def weakest_links(event: AlphaChoice, trimming: Trimming) -> Iterator[Step]:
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
