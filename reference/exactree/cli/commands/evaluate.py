"""Estimate a dialect's accuracy on new records: by cross-validation, holdout or the bootstrap."""

import argparse
from typing import Any

from exactree.api import evaluate
from exactree.checks import flag, whole
from exactree.cli.inputs import add_data_arguments, load_data
from exactree.cli.output import add_report_arguments, emit, written
from exactree.cli.progress import Progress
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.cli.workers import add_jobs_argument, pool
from exactree.dialects import resolve
from exactree.errors import OptionError
from exactree.evaluation import METHODS

EXAMPLES = """
exactree evaluate iris
exactree evaluate iris --folds 5 --repeats 3 --prune ebp
exactree evaluate iris --method holdout --test-share 0.25 --seed 7
exactree evaluate iris --method bootstrap --samples 20 --format json
"""

# The methods that each setting belongs to, and its help.
_SETTINGS = {
    "folds": (["cv"], "the number of folds (default: 10)"),
    "repeats": (["cv"], "how often the rows are dealt afresh (default: 1)"),
    "test_share": (["holdout"], "the share of rows to test on (default: 1/3)"),
    "samples": (["bootstrap"], "the number of samples (default: 50)"),
    "stratified": (["cv", "holdout"], "whether each part keeps the class shares (default: true)"),
    "level": (["cv", "holdout"], "the level of the confidence interval (default: 0.95)"),
}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", choices=METHODS, default="cv", help="default: cv")
    for name, (methods, summary) in _SETTINGS.items():
        parser.add_argument(_flag(name), metavar="X", help=f"{', '.join(methods)}: {summary}")
    add_report_arguments(parser)
    add_jobs_argument(parser)
    add_data_arguments(parser)
    add_dialect_arguments(parser)


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    for name in given:
        if args.method not in (methods := _SETTINGS[name][0]):
            raise OptionError(f"{_flag(name)} needs --method {' or '.join(methods)}")
    return given | {"stratified": flag("stratified", given.get("stratified", True))}


def _trials(args: argparse.Namespace) -> int:
    """How many trees will be tested."""
    if args.method == "bootstrap":
        return whole(1)("samples", args.samples or 50)
    folds, repeats = whole(2)("folds", args.folds or 10), whole(1)("repeats", args.repeats or 1)
    return folds * repeats if args.method == "cv" else 1


def run(args: argparse.Namespace) -> int:
    dialect = resolve(args.dialect, **dialect_options(args))
    settings, trials, data = _settings(args), _trials(args), load_data(args)
    with pool(args.jobs) as executor, Progress("testing", "trees", trials, quiet=args.quiet) as bar:
        outcome = evaluate(
            data,
            method=args.method,
            dialect=dialect,
            observer=bar.observer,
            executor=executor,
            **settings,
        )
    emit(written(outcome, args.format), args.output)
    return 0
