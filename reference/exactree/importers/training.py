"""What an importer asks of the training data."""

from exactree.data import Dataset
from exactree.errors import DataError


def require_weighty(data: Dataset, program: str) -> None:
    """Refuse a row of weight 0, for a program in which it is not as good as absent.  [DATA-3]"""
    if data.weights is not None and not all(data.weights):
        raise DataError(
            f"row {list(data.weights).index(0) + 1} has weight 0: {program} counts such a row and "
            "exactree does not, so fit without it"
        )
