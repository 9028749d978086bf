"""Results to standard output or a file, and all else to standard error."""

import argparse
import os
import sys

from exactree.errors import OptionError
from exactree.saving import write_atomically
from exactree.tree.text import shown


def add_output_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")


def check_output(args: argparse.Namespace, *inputs: str | None) -> None:
    """Before the work is done, refuse an `--output` with no folder, or one that is an input."""
    output: str = getattr(args, "output", None) or "-"
    if output == "-":
        return
    if not os.path.isdir(folder := os.path.dirname(output) or "."):
        raise OptionError(f"cannot write {output}: there is no folder {folder}")
    for path in filter(None, inputs):
        if os.path.isfile(path) and os.path.isfile(output) and os.path.samefile(output, path):
            raise OptionError(f"{output} is an input, so it will not be overwritten")


def emit(result: str | bytes, path: str | None = None) -> None:
    """Write a result to a file, atomically, or to standard output. Text ends with a newline."""
    if isinstance(result, str) and not result.endswith("\n"):
        result += "\n"
    if path not in {None, "-"}:
        write_atomically(str(path), result)
    elif isinstance(result, str):
        sys.stdout.write(result)
    else:
        sys.stdout.buffer.write(result)


def note(message: str) -> None:
    """Say something that is not a result."""
    print("\n".join(map(shown, message.split("\n"))), file=sys.stderr)


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    summary = "default: text, unless --output ends in .json"
    parser.add_argument("--format", choices=["text", "json"], help=summary)
    add_output_argument(parser)


def wants_json(args: argparse.Namespace) -> bool:
    if args.format is None:
        return str(args.output).lower().endswith(".json")
    return bool(args.format == "json")
