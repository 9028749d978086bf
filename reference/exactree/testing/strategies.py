"""The kit's inputs as Hypothesis strategies, for properties of your own."""

from collections.abc import Collection
from random import Random
from typing import Any

from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.testing.cases import Case
from exactree.testing.generation import random_case, usual_rows
from exactree.testing.support import known_names

try:
    from hypothesis import strategies
except ImportError:
    raise ImportError('the strategies need Hypothesis: pip install "hypothesis>=6.100"') from None


def cases(
    supports: Collection[str] = ("numeric", "extremes"),
    *,
    max_rows: int = 40,
    dialect: str | Dialect = "cart",
    **options: Any,
) -> strategies.SearchStrategy[Case]:
    """Inputs that use the named features and options; the dialect places the limits.  [KIT-2]"""
    rules, names = resolve(dialect, **options), known_names(supports)
    names |= set() if "nominal" in names else {"numeric"}

    def draw(random: Random) -> Case:
        rows = min(usual_rows(random), max(max_rows, 2))
        return random_case(random, names | {"multiclass"}, rules, rows)

    return strategies.randoms(use_true_random=False).map(draw)
