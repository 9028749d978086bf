"""The stated limits on input size. docs/limits.md gives the reason for each."""

from exactree.errors import CapacityError

MAX_ROWS = 20_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 400_000_000
MAX_CLASSES = 1_000
MAX_NOMINAL_VALUES = 50_000
MAX_ENUMERATED_VALUES = 16
MAX_BINOMIAL_ERRORS = 2_000_000
MAX_FILE_BYTES = 16 * 2**30
MAX_LINE_BYTES = 16 * 2**20
MAX_TREE_BYTES = 256 * 2**20
MAX_NUMBER_LENGTH = 4_000
MAX_SCALE_BITS = 3_000

# A column with this many rows and no repeated value identifies rows instead of describing them.
IDENTIFIER_ROWS = 100


def require_at_most(count: int, limit: int, what: str, advice: str = "") -> None:
    """Refuse `count` of `what` when it is past `limit`.  [DATA-5]"""
    if count > limit:
        raise CapacityError(f"{count:,} {what} is past the limit of {limit:,}. {advice}".strip())


def require_table_fits(rows: int, columns: int) -> None:
    """Refuse a table by its shape alone, before any of it is copied.  [DATA-5]"""
    require_at_most(rows, MAX_ROWS, "rows")
    require_at_most(columns, MAX_COLUMNS, "columns")
    require_at_most(rows * columns, MAX_CELLS, "cells")
