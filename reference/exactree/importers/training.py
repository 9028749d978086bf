"""What an importer asks of the training data."""

from exactree.data import Dataset
from exactree.errors import DataError
from exactree.exact import Rational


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
