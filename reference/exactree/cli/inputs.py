"""The data and the trees that commands read."""

import argparse
import csv
import dataclasses
import io
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from exactree import datasets
from exactree.capacity import MAX_TREE_BYTES
from exactree.cli.output import check_output, note
from exactree.cli.progress import Progress
from exactree.data import Dataset, Schema, Table
from exactree.errors import CapacityError, OptionError, TreeError
from exactree.readers import Listener, Settings, read_dataset, read_rows
from exactree.readers.reading import naming
from exactree.readers.roles import IsUsed
from exactree.readers.text import File, decoded
from exactree.tree import Tree

# Each setting's placeholder and help. Those in the second table may be given many times.
_SINGLE = {
    "target": ("COLUMN", "the class column (default: the tree's, or else the last)"),
    "weights": ("COLUMN", "a column that holds the weight of each row"),
    "separator": ("X", "one character, or comma | semicolon | tab | bar | space"),
    "decimal": ("X", "the decimal mark, . or ,"),
    "date_format": ("FORMAT", "how dates are written, as in %%d/%%m/%%Y"),
    "sheet": ("NAME", "the sheet of a workbook (default: the first)"),
    "encoding": ("NAME", "as in utf-8, utf-16, gbk or cp1252"),
}
_REPEATED = {
    "ignore": ("A,B", "columns to leave out"),
    "nominal": ("A,B", "columns whose cells are names, taken as they are written"),
    "numeric": ("A,B", "columns whose cells are numbers"),
    "ordinal": ("A=X,Y,Z", "a column, and its values from the lowest to the highest"),
    "missing": ("TEXT", "a marker of a missing value, besides an empty cell, ?, NA and the like"),
}


def add_data_arguments(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    """Add the positional DATA, and the flags that say how to read it."""
    bundled = ", ".join(datasets.NAMES)
    summary = f"a CSV, ARFF, Parquet or Excel file (- for standard input), or: {bundled}"
    data = parser.add_argument("data", metavar="DATA", help=summary)
    data.required = not optional  # with nargs="?", argparse refuses a flag just before DATA
    group = parser.add_argument_group("reading DATA")
    for name, (placeholder, summary) in (_SINGLE | _REPEATED).items():
        action = "append" if name in _REPEATED else "store"
        group.add_argument(
            "--" + name.replace("_", "-"), action=action, metavar=placeholder, help=summary
        )
    group.add_argument("--keep-na", action="store_true", help="NA, N/A and null are nominal values")
    group.add_argument("--header-line", type=int, metavar="N", help="the line of the names, from 1")
    group.add_argument("--no-header", action="store_true", help="name the columns x0, x1, ...")
    group.add_argument("-q", "--quiet", action="store_true", help="show no assumptions or progress")


def typed_list(text: str) -> list[str]:
    """The values of a flag, with commas between them and quotes around any that holds one."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [value.strip() for row in rows for value in row]


def _order(text: str) -> tuple[str, list[str]]:
    column, _, values = text.partition("=")
    if not values.strip():
        raise OptionError(f"--ordinal needs the order too, as in size=S,M,L, not {text!r}")
    return column, typed_list(values)


def _settings(args: argparse.Namespace) -> Settings:
    names = (field.name for field in dataclasses.fields(Settings))
    given = {name: value for name in names if (value := getattr(args, name)) is not None}
    given["ordinal"] = dict(map(_order, args.ordinal or ()))
    return Settings(**given)


@dataclasses.dataclass
class _Console(Listener):
    progress: Progress
    facts: list[str] = dataclasses.field(default_factory=list)

    def assumed(self, fact: str) -> None:
        self.facts.append(fact)

    def warn(self, fact: str) -> None:
        self.assumed(fact)

    def advanced(self, line: int, lines: int) -> None:
        self.progress.reach(line, lines)

    def option(self, name: str, value: object = True) -> str:
        flag, word = "--" + name.replace("_", "-"), shlex.quote(str(value))
        return flag if value is True else f"{flag}{'=' if word[0] == '-' else ' '}{word}"


@contextmanager
def _reading(args: argparse.Namespace) -> Iterator[tuple[File, Settings, Listener]]:
    """The file that DATA names. What was assumed of it is said even if reading then fails."""
    if args.data.lower().endswith(".json"):
        advice = "; a saved tree goes after --tree" * ("picture" in args)
        raise OptionError(f"{args.data}: DATA must be a table, such as a CSV file{advice}")
    file, settings = sys.stdin.buffer if args.data == "-" else args.data, _settings(args)
    if is_bundled := args.data in datasets.NAMES and not os.path.isfile(args.data):
        file, settings = datasets.path(args.data), dataclasses.replace(settings, encoding="utf-8")
    check_output(args, args.data)
    console = _Console(Progress("reading", "lines", quiet=args.quiet))
    try:
        with console.progress:
            yield file, settings, console
    finally:
        if console.facts and not (args.quiet or is_bundled):
            note("\n  ".join([f"assumed, in {args.data}:", *console.facts]))


def load_data(
    args: argparse.Namespace, schema: Schema | None = None, used: IsUsed | None = None
) -> Dataset:
    """The labelled rows of DATA: under a tree's `schema`, or else the columns that it `used`."""
    with _reading(args) as (file, settings, listener):
        return read_dataset(file, settings, schema, listener, used)


def load_rows(args: argparse.Namespace, schema: Schema) -> Table:
    """The rows of DATA, to be predicted. They need no labels."""
    with _reading(args) as (file, settings, listener):
        return read_rows(file, schema, settings, listener)


def tree_bytes(path: str) -> bytes:
    """The content of a tree's file, in any format, or of standard input for `-`."""
    is_bundled = path in datasets.NAMES and not os.path.isfile(path)
    if is_bundled or path.lower().endswith((".csv", ".arff", ".xlsx", ".parquet")):
        raise TreeError("this is a table, where a tree is needed; TREE comes before DATA")
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        is_too_large = os.fstat(file.fileno()).st_size > MAX_TREE_BYTES
        if is_too_large or len(content := file.read(MAX_TREE_BYTES + 1)) > MAX_TREE_BYTES:
            raise CapacityError(f"the tree is past the limit of {MAX_TREE_BYTES:,} bytes")
    if not content.strip():
        raise TreeError("the file is empty")
    return content


def tree_text(content: bytes) -> str:
    """A wrong guess at its encoding shows as a name that the data lacks, so it needs no note."""
    with decoded(io.BytesIO(content), None, _Console(Progress("", "", quiet=True))) as text:
        return "".join(text)


def tree_from_json(content: bytes) -> Tree:
    if b"{" not in content.lstrip()[:12]:
        raise TreeError("this is not JSON, which a tree needs to be loaded; see fit --format json")
    return Tree.from_json(content)


def load_tree(path: str) -> Tree:
    """A tree that was saved as JSON."""
    with naming(path):
        return tree_from_json(tree_bytes(path))
