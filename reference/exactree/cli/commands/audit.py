"""Decide whether a tree is one of the legal trees for its training data.

Exit status: 0 if it is, 1 if it is not, 3 if that could not be decided.
"""

import argparse
import io
import re
from dataclasses import replace

from exactree.cli.inputs import (
    add_data_arguments,
    load_data,
    tree_bytes,
    tree_from_json,
)
from exactree.cli.output import add_report_arguments, check_output, emit, wants_json
from exactree.cli.progress import Progress
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.cli.workers import add_jobs_argument, pool
from exactree.data import Dataset
from exactree.errors import OptionError
from exactree.importers import subjects_of
from exactree.oracle import Subject, audit_subjects
from exactree.readers import Listener
from exactree.readers.reading import naming
from exactree.readers.text import opened
from exactree.tree import Tree

EXAMPLES = """
exactree fit iris -o tree.json
exactree audit tree.json iris
exactree audit tree.json iris --criterion entropy --format json
exactree audit weka.txt train.arff --from j48 --unpruned weka-U.txt
exactree audit fit.json train.csv --from rpart --target Species
exactree audit model.onnx train.csv --from onnx --dialect sklearn
"""


def _source_of(path: str, content: bytes) -> str:
    """The format that a file's name or its first words show."""
    if path.lower().endswith(".onnx"):
        return "onnx"
    if b'"exactree-rpart"' in content[:200]:
        return "rpart"
    return "j48" if re.search(rb"(?m)^J48 (un)?pruned tree", content) else "json"


def _tree(source: str, path: str, content: bytes, data: Dataset | None) -> Tree:
    """Another program's tree needs the data, because it does not list its own columns."""
    with naming(path):
        if data is None:
            return tree_from_json(content)
        from exactree.importers import j48, rpart

        with opened(io.BytesIO(content), None, Listener()) as text:
            return (j48.read_j48 if source == "j48" else rpart.read_rpart)(
                "".join(text.lines), data
            )


def _onnx_subjects(args: argparse.Namespace, content: bytes) -> list[Subject]:
    from exactree.importers import onnx_trees

    if args.unpruned is not None:
        raise OptionError("--unpruned does not go with --from onnx")
    options, data = dialect_options(args) | {"member": args.member}, load_data(args)
    return onnx_trees.subjects_of(content, data, None, None, args.dialect, options)


def _subjects(args: argparse.Namespace) -> list[Subject]:
    with naming(args.tree):
        content = tree_bytes(args.tree)
    if (source := args.source or _source_of(args.tree, content)) == "onnx":
        return _onnx_subjects(args, content)
    if args.member is not None:
        raise OptionError("--member needs --from onnx")
    data = None if source == "json" else load_data(args)
    tree = _tree(source, args.tree, content, data)
    unpruned = args.unpruned and _tree(source, args.unpruned, tree_bytes(args.unpruned), data)
    data = data or load_data(args, tree.schema)
    subjects = subjects_of(tree, data, None, None, args.dialect, dialect_options(args))
    return [replace(subject, unpruned=unpruned) for subject in subjects]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", metavar="TREE", help="the file of the tree")
    summary = "the format of TREE (default: as its name or its content shows)"
    parser.add_argument(
        "--from", dest="source", choices=["json", "j48", "rpart", "onnx"], help=summary
    )
    summary = "the same tree before it was pruned, in the same format"
    parser.add_argument("--unpruned", metavar="FILE", help=summary)
    summary = "onnx: judge this one tree of an ensemble, counted from 0"
    parser.add_argument("--member", type=int, metavar="N", help=summary)
    summary = "fail on rounding too, on a departure from a peer's habit, and on anything unchecked"
    parser.add_argument("--strict", action="store_true", help=summary)
    summary = "score every candidate by the definition, with no float"
    parser.add_argument("--definition", action="store_true", help=summary)
    add_report_arguments(parser)
    add_jobs_argument(parser)
    add_data_arguments(parser)
    add_dialect_arguments(parser, default=None)


def run(args: argparse.Namespace) -> int:
    check_output(args, args.tree, args.unpruned)
    subjects = _subjects(args)
    rows = sum(len(subject.data) for subject in subjects)
    with pool(args.jobs) as executor, Progress("auditing", "rows", rows, quiet=args.quiet) as bar:
        report = audit_subjects(
            subjects,
            strict=args.strict,
            definition=args.definition,
            observer=bar.observer,
            executor=executor,
        )
    emit(report.to_json() if wants_json(args) else str(report), args.output)
    return report.exit_status
