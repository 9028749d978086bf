"""Write a worksheet and its worked key. The same seed gives the same problems.

-o hw.tex writes the worksheet there, the key to hw-key.tex, and for each problem that asks for a
tree a table such as hw-hunt.csv, against which `exactree audit` marks it.
"""

import argparse
import os
from pathlib import Path

from exactree.cli.output import add_document_arguments, check_output, emit, note, written
from exactree.errors import OptionError
from exactree.presentation.exercises import TOPICS, exercise

EXAMPLES = """
exactree exercise --seed 7 -o hw.tex
exactree exercise --topic hunt,pruning --ties -o hw.html
exactree exercise --topic cuts --key
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    summary = f"{', '.join(TOPICS)} (default: all)"
    parser.add_argument("--topic", action="append", default=[], metavar="A,B", help=summary)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--ties", action="store_true", help="set problems that have a tie")
    parser.add_argument("--key", action="store_true", help="write only the key")
    add_document_arguments(parser)


def _keep_others(files: dict[str, str]) -> None:
    for file, content in files.items():
        if os.path.isfile(file) and Path(file).read_bytes().strip() != content.encode().strip():
            raise OptionError(f"{file} would be overwritten; remove it, or give -o another name")


def run(args: argparse.Namespace) -> int:
    form, path = args.format, args.output or "-"
    check_output(args)
    is_alone = args.key or path == "-"
    stem, suffix = os.path.splitext(path)
    folder, name = os.path.split("exercise" if is_alone else stem)
    topics = [topic.strip() for listed in args.topic for topic in listed.split(",")]
    made = exercise(topics, seed=args.seed, ties=args.ties, name=name)
    if is_alone:
        emit(written(made.key if args.key else made.worksheet, form), path)
        return 0
    files = {path: written(made.worksheet, form), f"{stem}-key{suffix}": written(made.key, form)}
    files |= {os.path.join(folder, table): rows for table, rows in made.tables.items()}
    if not os.path.exists(path):  # then the other files are not an earlier draft's
        _keep_others(files)
    for file, content in files.items():
        emit(content, file)
    note(f"wrote {', '.join(files)}")
    return 0
