"""What an importer is given beside a model, and what it asks of the training data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from exactree.data import Dataset
from exactree.dialect import Dialect
from exactree.errors import DataError
from exactree.exact import Rational


@dataclass(frozen=True, slots=True)
class Request:
    """The training rows as the user gave them, and any rules named in place of the model's own."""

    X: Any
    y: Any
    weights: Any
    dialect: str | Dialect | None
    options: Mapping[str, Any]

    @property
    def rows(self) -> tuple[Any, Any, Any]:
        return self.X, self.y, self.weights

    def without(self, *names: str) -> Request:
        """Less the options that are an importer's own, and no rule."""
        return replace(self, options={k: v for k, v in self.options.items() if k not in names})


def require_weighty(data: Dataset, program: str) -> None:
    """Refuse a row of weight 0, for a program in which it is not as good as absent.  [DATA-3]"""
    if data.weights is not None and not all(data.weights):
        raise DataError(
            f"row {list(data.weights).index(0) + 1} has weight 0: {program} counts such a row and "
            "exactree does not, so fit without it"
        )


def other_rows(model: str, fitted: Rational, given: Rational, advice: str) -> DataError:
    """For data that is not what a model was fitted on, which is no fault of the model's."""
    return DataError(
        f"the {model} was fitted on {float(fitted):,.10g} rows, but the data has "
        f"{float(given):,.10g}; {advice}"
    )
