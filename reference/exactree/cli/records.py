"""The one record whose path a command follows."""

import argparse
from collections.abc import Sequence

from exactree.cli.inputs import typed_list
from exactree.cli.output import note
from exactree.data import Attribute, Dataset, Label
from exactree.data.spellings import first_few
from exactree.errors import OptionError
from exactree.importers.text.names import Names


def add_record_arguments(group: argparse._MutuallyExclusiveGroup) -> None:
    group.add_argument("--row", type=int, metavar="N", help="the path of this row of DATA, from 1")
    summary = "the path of a new record: its values in the columns' order, with ? for a missing one"
    group.add_argument("--record", metavar="A,B,...", help=summary)


def _cell(word: str, attribute: Attribute) -> Label | None:
    if (code := Names(attribute.values).find(word)) is not None:
        return attribute.values[code]
    if word in {"", "?"}:
        return None
    if not attribute.is_numeric:
        note(f"--record: {word!r} is no value of {attribute.name!r}, so it is taken as a new one")
    try:
        return float(word) if attribute.is_numeric and not attribute.time_kind else word
    except ValueError:
        raise OptionError(f"--record: {attribute.name!r} needs a number, not {word!r}") from None


def typed_record(line: str, attributes: Sequence[Attribute]) -> list[Label | None]:
    if len(words := typed_list(line)) != len(attributes):
        names = first_few(attribute.name for attribute in attributes)
        raise OptionError(f"--record needs {len(attributes)} values ({names}), not {len(words)}")
    return list(map(_cell, words, attributes))


def chosen_record(args: argparse.Namespace, data: Dataset) -> list[Label | None] | None:
    """The record of `--row` or `--record`, if either was given."""
    if args.row is None:
        return None if args.record is None else typed_record(args.record, data.table.attributes)
    if not 1 <= args.row <= len(data):
        raise OptionError(f"there is no row {args.row}; the rows are 1 to {len(data)}")
    return list(data.table.take([args.row - 1]).rows()[0])
