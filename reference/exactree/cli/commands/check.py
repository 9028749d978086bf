"""Search for inputs on which a learner in any language is wrong.

COMMAND is started once, without a shell. It reads requests from standard input and answers on
standard output, one line of JSON each; docs/protocol.md describes them.
"""

import argparse
import json
from typing import Any

from exactree.cli.output import add_report_arguments, check_output, emit, written
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.testing import Case, Command, check_learner
from exactree.testing.cases import FEATURES
from exactree.testing.checking import EXAMPLES as DEFAULT_EXAMPLES
from exactree.testing.generation import MAX_ROWS
from exactree.testing.learner import TIMEOUT
from exactree.testing.results import Interrupted
from exactree.tree.loading import parse_json

EXAMPLES = """
exactree check -- ./cart
exactree check --dialect id3 --without extremes -- java -jar learner.jar
exactree check --expect "GAIN-4 with missing=not implemented yet" -- ./cart
"""


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("command", metavar="COMMAND", nargs="+", help="the program and its arguments, after --")
    add("--examples", metavar="N", default=DEFAULT_EXAMPLES, help="inputs (default: %(default)s)")
    add("--max-rows", metavar="N", default=MAX_ROWS, help="in an input (default: %(default)s)")
    add("--timeout", metavar="S", default=TIMEOUT, help="for an answer (default: %(default)s)")
    lists: dict[str, Any] = {"metavar": "NAMES", "type": _names, "action": "extend", "default": []}
    add("--supports", help=f"features to use besides its own: {', '.join(FEATURES)}", **lists)
    add("--without", help="features and options to leave out", **lists)
    add("--case", metavar="JSON", action="append", help="run this input in place of a search")
    add("--expect", metavar="NAME=REASON", action="append", default=[], help="a known fault")
    add("--failures", metavar="FOLDER", help="run the inputs in it first, and add new failures")
    add("--strict", action="store_true", help="fail on rounding and on departures too")
    add_report_arguments(parser)
    add_dialect_arguments(parser)
    parser.set_defaults(dialect=None)  # cart, but not by the user's word  [KIT-3]


def _typed(value: Any) -> Any:
    """A number as a number, since the learner is sent it."""
    try:
        return json.loads(value)
    except (TypeError, ValueError):
        return value


def run(args: argparse.Namespace) -> int:
    check_output(args)
    cases = args.case and [Case.from_fields(parse_json(text, "case")) for text in args.case]
    options = {name: _typed(value) for name, value in dialect_options(args).items()}
    try:
        result = check_learner(
            Command(args.command),
            args.dialect,
            supports=args.supports,
            without=args.without,
            examples=args.examples,
            max_rows=args.max_rows,
            timeout=args.timeout,
            cases=cases,
            expected_failures=dict(entry.partition("=")[::2] for entry in args.expect),
            failures=args.failures,
            strict=args.strict,
            must_pass=False,
            **options,
        )
        status = result.exit_status
    except Interrupted as stop:
        result, status = stop.result, 128 + stop.signal
    emit(written(result, args.format), args.output)
    return status
