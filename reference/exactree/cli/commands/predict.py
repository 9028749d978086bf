"""Classify rows with a saved tree: one label a line, in the order of the rows.

Columns are matched by name and read as the tree's own kinds. Any others are ignored.
JSON has the labels and the shares exactly.
"""

import argparse
import json
import re
from collections.abc import Sequence

from exactree.cli.inputs import add_data_arguments, load_rows, load_tree
from exactree.cli.output import add_output_arguments, check_output, emit, note
from exactree.data import Counts, Label
from exactree.tree.text import shown

EXAMPLES = """
exactree fit iris --max-depth 2 -o tree.json
exactree predict tree.json iris
exactree predict tree.json iris --shares -o predictions.csv
exactree predict tree.json iris --shares --format json
"""

# What a spreadsheet would compute. A plain number is no formula, and nor are signs alone.
_FORMULA = re.compile(r"\s*(?![+-]?[\d.]+(e[+-]?\d+)?$)(?![+-]+$)[=+\-@＝＋－＠]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", metavar="TREE", help="a tree saved as JSON")
    parser.add_argument("--shares", action="store_true", help="add the share of each class")
    add_output_arguments(parser, {"csv": ".csv", "json": ".json"}, "csv")
    add_data_arguments(parser)


def _as_text(label: Label) -> str:
    """A label that neither a terminal nor a spreadsheet will act on."""
    return "'" * bool(_FORMULA.match(text := shown(label))) + text


def _cell(label: Label) -> str:
    text = _as_text(label)  # in some locales a spreadsheet splits at semicolons
    return '"' + text.replace('"', '""') + '"' if re.search('[",;]|^$', text) else text


def _csv(labels: list[Label], shares: list[Counts] | None, classes: Sequence[Label]) -> str:
    cells = {label: _cell(label) for label in classes or labels}
    if any(_as_text(label) != str(label) for label in classes):
        note("some labels are escaped so that they stay text; --format json has them as they are")
    if shares is None:
        return "\n".join(map(cells.__getitem__, labels))
    rows = zip(labels, shares, strict=True)
    lines = (",".join([cells[label], *(repr(float(x)) for x in row)]) for label, row in rows)
    return "\n".join([",".join(["predicted", *cells.values()]), *lines])


def _json(labels: list[Label], shares: list[Counts] | None, classes: Sequence[Label]) -> str:
    fields: dict[str, object] = {"classes": classes, "labels": labels}
    if shares is not None:
        fields["shares"] = [list(map(str, row)) for row in shares]
    return json.dumps(fields, ensure_ascii=False)


def run(args: argparse.Namespace) -> int:
    check_output(args, args.tree)
    tree = load_tree(args.tree)
    rows = load_rows(args, tree.schema)
    labels, shares = tree.predict(rows), tree.class_shares(rows) if args.shares else None
    write = _json if args.format == "json" else _csv
    emit(write(labels, shares, tree.schema.classes), args.output)
    return 0
