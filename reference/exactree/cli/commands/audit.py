"""Decide whether a tree is one of the legal trees for its training data.

Exit status: 0 if it is, 1 if it is not, 3 if that could not be decided.
"""

import argparse

from exactree.cli.inputs import add_data_arguments
from exactree.cli.output import add_report_arguments, check_output, emit, written
from exactree.cli.progress import Progress
from exactree.cli.rules import add_dialect_arguments
from exactree.cli.subjects import FORMATS, load_subjects
from exactree.cli.workers import add_jobs_argument, pool
from exactree.oracle import audit_subjects

EXAMPLES = """
exactree fit iris -o tree.json
exactree audit tree.json iris
exactree audit tree.json iris --criterion entropy --format json
exactree audit tree.txt homework.csv --dialect id3
exactree audit weka.txt train.arff --from j48 --unpruned weka-U.txt
exactree audit fit.json train.csv --from rpart --target Species
exactree audit model.onnx train.csv --from onnx --dialect sklearn
exactree audit model.json train.csv --from xgboost --settings '{"max_depth": 4}'
exactree audit model.txt train.csv --from lightgbm
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", metavar="TREE", help="the file of the tree")
    summary = "the format of TREE (default: as its name or its content shows)"
    parser.add_argument("--from", dest="source", choices=list(FORMATS), help=summary)
    summary = "the same tree before it was pruned, in the same format"
    parser.add_argument("--unpruned", metavar="FILE", help=summary)
    summary = "onnx: judge this one tree of an ensemble, counted from 0"
    parser.add_argument("--member", type=int, metavar="N", help=summary)
    summary = "xgboost: the parameters that it was trained with, as JSON or a file of JSON"
    parser.add_argument("--settings", metavar="JSON", help=summary)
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
    source, subjects = load_subjects(args)
    rows = len(subjects) * len(subjects[0].data)  # a booster's subjects are built on demand
    with pool(args.jobs) as executor, Progress("auditing", "rows", rows, quiet=args.quiet) as bar:
        report = audit_subjects(
            subjects,
            strict=args.strict,
            definition=args.definition,
            observer=bar.observer,
            executor=executor,
        )
    if source == "text":
        from exactree.presentation.marking import marked

        report = marked(report)
    emit(written(report, args.format), args.output)
    return report.exit_status
