"""Tables for the terminal."""

from collections.abc import Container, Sequence


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> str:
    """Pad cells into columns by their width on screen. The columns in `right` are flush right."""
    from wcwidth import wcswidth  # only when a table is printed, as it is slow to import

    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding: str = " " * (widths[column] - wcswidth(cell))
        return padding + cell if column in right else cell + padding

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows)
