"""Results to standard output or a file, and all else to standard error."""

import argparse
import os
import re
import sys

from exactree.errors import OptionError
from exactree.saving import write_atomically
from exactree.tree.text import shown

# Suffixes that promise a format, so that a file in another would not open.
_PROMISING = re.compile(r"\.(pdf|png|svg|jpe?g|tex|html?|xml|docx?|xlsx?|parquet|csv|gz|zip)")


def add_output_arguments(
    parser: argparse.ArgumentParser, suffixes: dict[str, str], otherwise: str | None
) -> None:
    """`suffixes` has each format's own, and first that of standard output.

    `otherwise` is the format of a file whose name promises none; without it, that is refused.
    """
    named = ", ".join(filter(None, suffixes.values()))
    summary = f"default: {next(iter(suffixes))}, or as --output ends: {named}"
    parser.add_argument("--format", choices=list(suffixes), help=summary)
    parser.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")
    parser.set_defaults(suffixes=suffixes, otherwise=otherwise)


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser, {"text": ".txt", "json": ".json"}, "text")


def add_tree_output_arguments(parser: argparse.ArgumentParser) -> None:
    """A file gets JSON by default, because no other form can be loaded again."""
    suffixes = {"text": ".txt", "json": ".json", "rules": "", "dot": ".dot, .gv"}
    add_output_arguments(parser, suffixes, "json")


def add_document_arguments(parser: argparse.ArgumentParser) -> None:
    suffixes = {"text": ".txt", "markdown": ".md", "latex": ".tex", "html": ".html, .htm"}
    add_output_arguments(parser, suffixes, None)


def format_for(args: argparse.Namespace) -> str:
    """The format that was asked for, or else the one that the file's suffix promises."""
    if args.output in {None, "-"}:
        return str(args.format or next(iter(args.suffixes)))
    suffix = os.path.splitext(args.output)[1].lower()
    if suffix == ".pdf" and "latex" in args.suffixes:
        raise OptionError(f"cannot write {args.output}: write a .tex file, and run pdflatex on it")
    own = {end: form for form, ends in args.suffixes.items() for end in ends.split(", ") if end}
    if form := args.format or own.get(suffix):
        return str(form)
    if _PROMISING.fullmatch(suffix) or (suffix and not args.otherwise):
        advice = f"end its name in one of {', '.join(own)}, or give --format"
        raise OptionError(f"cannot write {args.output}: {advice}")
    return str(args.otherwise or next(iter(args.suffixes)))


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


def written(result: object, form: str) -> str:
    """A tree, a report or a document has a method for each of its formats but text."""
    return str(result if form == "text" else getattr(result, f"to_{form}")())
