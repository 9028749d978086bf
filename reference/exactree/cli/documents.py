"""The format in which a command writes a document."""

import argparse
import os
from typing import TYPE_CHECKING

from exactree.cli.output import add_output_argument
from exactree.errors import OptionError

if TYPE_CHECKING:
    from exactree.markup import Document
    from exactree.presentation import Explanation

_FORMATS = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".htm": "html"}


def add_document_arguments(parser: argparse.ArgumentParser) -> None:
    summary = "default: by the suffix of --output (.txt, .md, .tex or .html), and otherwise text"
    parser.add_argument("--format", choices=list(dict.fromkeys(_FORMATS.values())), help=summary)
    add_output_argument(parser)


def format_for(path: str | None, asked: str | None) -> str:
    """The format that was asked for, or else the one that the file's suffix promises."""
    suffix = os.path.splitext(path or "")[1].lower()
    if suffix == ".pdf":
        raise OptionError(f"cannot write {path}: write a .tex file, and run pdflatex on it")
    if suffix and suffix not in _FORMATS and not asked:
        raise OptionError(
            f"cannot write {path}: end its name in .txt, .md, .tex or .html, or give --format"
        )
    return asked or _FORMATS.get(suffix, "text")


def written(document: "Document | Explanation", form: str) -> str:
    return str(getattr(document, f"to_{form}")())
