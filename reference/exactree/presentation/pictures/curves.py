"""Curves: the three impurities, the pruning path, and error as a tree grows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from exactree.api import fit
from exactree.checks import inside
from exactree.criteria import Impurity, classification_error, entropy, gini
from exactree.data import as_dataset
from exactree.data.sampling import holdout
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.evaluation import confusion
from exactree.exact import Exact, Rational
from exactree.presentation.explanation import Explanation
from exactree.presentation.explanation.weakest_links import step_taken
from exactree.presentation.pictures import style
from exactree.presentation.pictures.style import Picture, styled
from exactree.presentation.view import thinned
from exactree.pruning import AlphaChoice, pruning_path
from exactree.tree import Tree
from exactree.tree.drawing.palette import BLUE, GREEN, INK, MUTED, ORANGE, RULE

MAX_DEPTHS = 30
_WIDE_RANGE = 50  # counts that span more than this go on a logarithmic scale


@styled
def draw_impurity() -> Picture:
    """Entropy, Gini and classification error of a node with two classes."""
    figure, shares = style.sheet(5.6, 3.8), [Fraction(k, 200) for k in range(201)]
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1.1), ylabel="impurity")
    axes.set_xlabel("p, the share of one of two classes")
    curves: list[tuple[Impurity, str, str, str, float]] = [
        (entropy, "entropy", BLUE, "-", 1.02),
        (gini, "Gini", ORANGE, "--", 0.53),
        (classification_error, "error", GREEN, "-.", 0.33),
    ]
    for impurity, name, colour, dashes, height in curves:
        values = [float(impurity([p, 1 - p])) for p in shares]
        axes.plot(list(map(float, shares)), values, dashes, color=colour, lw=2)
        axes.text(0.5, height, name, ha="center")
    return figure


def _count_scale(axes: Axes, which: str, most: int) -> None:
    """Whole numbers on one axis, spelt plainly, and logarithmic if they run far."""
    axis = getattr(axes, f"{which}axis")
    if most > _WIDE_RANGE:
        axes.set(**{f"{which}scale": "log"})
        axis.set(
            major_formatter=FuncFormatter(lambda n, _: f"{n:,g}"), minor_formatter=NullFormatter()
        )
    else:
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _against_leaves(axes: Axes, leaves: Sequence[int], curves: dict[str, Sequence[Exact]]) -> None:
    for (name, values), colour, line in zip(
        curves.items(), (BLUE, ORANGE), ("o-", "s--"), strict=False
    ):
        if values:
            axes.plot(
                leaves,
                list(map(float, values)),
                line,
                color=colour,
                ms=4,
                label=name,
                clip_on=False,
            )
    _count_scale(axes, "x", max(leaves))
    axes.set(xlabel="leaves", ylim=(0, None))
    axes.grid(axis="y", color=RULE, alpha=0.3)


def _staircase(axes: Axes, alphas: list[float], leaves: list[int]) -> None:
    end = 1.3 * alphas[-1] or 1
    axes.step([*alphas, end], [*leaves, 1], where="post", color=INK, lw=1.5)
    _count_scale(axes, "y", leaves[0])
    if len(alphas) > 2 and alphas[-1] > _WIDE_RANGE * alphas[1]:
        axes.set_xscale("symlog", linthresh=10 ** math.floor(math.log10(alphas[1])), linscale=0.8)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda alpha, _: f"{alpha:g}"))
    axes.set_xlim(0, end)
    axes.set(xlabel="α, the price of a leaf", ylabel="leaves", title="The best subtree at each α")


@styled
def draw_pruning_path(explanation: Explanation) -> Picture:
    """The cost-complexity path, with the α that the run chose if it was pruned that way."""
    run = explanation.run
    choice = next((event for event in run.events if isinstance(event, AlphaChoice)), None)
    steps = (choice.path if choice else pruning_path(run.grown)).steps
    leaves, figure = [step.leaves for step in steps], style.sheet(9, 3.9)
    left, right = figure.subplots(1, 2)
    _staircase(left, [float(step.alpha) for step in steps], leaves)
    by_impurity = choice and getattr(run.dialect.pruning, "risk", None) == "impurity"
    risk = "training impurity" if by_impurity else "training error"
    risks = [step.risk for step in steps]
    _against_leaves(
        right, leaves, {risk: risks, "cross-validated error": choice.errors if choice else ()}
    )
    right.set_title("Those subtrees")
    if choice:
        left.axvline(float(choice.alpha), color=MUTED, ls=":")
        label = f"chosen, at α = {float(choice.alpha):.3g}"
        right.axvline(leaves[step_taken(choice)], color=MUTED, ls=":", label=label)
    figure.legend(loc="outside lower right", ncols=3)
    return figure


def _by_depth(tree: Tree) -> list[Tree]:
    """The tree as it stood when growth had reached each of some depths."""
    depths = {0: 0}
    for index in range(1, tree.node_count):
        depths[index] = depths[tree.parents[index]] + 1
    limits = thinned(range(tree.depth), MAX_DEPTHS)
    return [*(tree.cut_at({i for i, d in depths.items() if d == limit}) for limit in limits), tree]


@styled
def draw_errors(
    X: Any,
    y: Any = None,
    *,
    weights: Any = None,
    test_share: float | Rational = Fraction(1, 3),
    dialect: str | Dialect = "cart",
    **options: Any,
) -> Picture:
    """Training and test error as an unpruned tree grows, a level at a time."""
    rules, data = replace(resolve(dialect, **options), pruning=None), as_dataset(X, y, weights)
    division = holdout(data, inside(0, 1)("test_share", test_share), rules.seed)
    training, test = map(data.take, division)
    trees = _by_depth(fit(training, dialect=rules))
    curves: dict[str, Sequence[Exact]] = {
        f"{name} error, on {len(part):,} records": [confusion(tree, part).error for tree in trees]
        for name, part in {"training": training, "test": test}.items()
    }
    figure = style.sheet(6, 4)
    axes = figure.add_subplot(title="Error as the tree grows, a level at a time")
    _against_leaves(axes, [tree.leaf_count for tree in trees], curves)
    figure.legend(loc="outside lower center", ncols=2)
    return figure
