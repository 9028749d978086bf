"""From the command line to a subcommand, and from its outcome to an exit status."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from exactree import __version__
from exactree.cli.commands import COMMANDS
from exactree.cli.output import format_for, note
from exactree.errors import ExactreeError, UndecidedError, WorkerError
from exactree.tree.text import shown

BAD_INPUT, UNDECIDED, INTERRUPTED, CLOSED_PIPE = 2, 3, 130, 141

EPILOG = """examples:
  exactree demo
  exactree fit iris --max-depth 2
  exactree fit loans.csv --target defaulted -o tree.json
  exactree audit tree.json loans.csv
  exactree fit --help

exit status: 0 fine, 1 a violation, 2 bad input or usage, 3 undecided"""


class _Layout(argparse.RawDescriptionHelpFormatter):
    """A usage line without its fifty flags, which would bury the error that follows it."""

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: Any = None) -> None:
        words = [
            f"[{name}]"
            if action.nargs == "?" or not (action.required or action.nargs)
            else name + "..." * (action.nargs is not None)
            for action in actions
            if not action.option_strings and (name := action.metavar or action.dest.upper())
        ]
        super().add_usage(usage or " ".join(["%(prog)s [options]", *words]), [], [], prefix)


class _Command(argparse.ArgumentParser):
    """It refuses an unknown flag itself, where the right one is known."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        known, unknown = super().parse_known_args(args, namespace)
        if unknown:
            near = get_close_matches(
                unknown[0].partition("=")[0], self._option_string_actions, 1, 0.8
            )
            advice = "".join(f"; did you mean {flag}?" for flag in near)
            self.error(f"unrecognized arguments: {shown(' '.join(unknown))}{advice}")
        return known, unknown


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    """The parser, with the flags of the chosen subcommand alone, so that no other is imported."""
    parser = argparse.ArgumentParser(
        prog="exactree",
        description="Exact decision trees, and an oracle for other implementations.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"exactree {__version__}")
    subparsers = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True, parser_class=_Command
    )
    for name, summary in COMMANDS.items():
        command = subparsers.add_parser(
            name, help=summary, formatter_class=_Layout, allow_abbrev=False
        )
        if name == chosen:
            module = importlib.import_module(f"exactree.cli.commands.{name}")
            command.description = module.__doc__
            if hasattr(module, "EXAMPLES"):
                examples = (f"  {line.strip()}" for line in module.EXAMPLES.strip().splitlines())
                command.epilog = "\n".join(["examples:", *examples])
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return parser


def _run(words: Sequence[str]) -> int:
    try:
        args = _parser(words[0] if words else None).parse_args(words or ["--help"])
    except SystemExit as stop:
        return int(stop.code or 0)
    if "suffixes" in args:
        args.format = format_for(args)
    return int(args.run(args))


def _failed(status: int, message: object) -> int:
    note(f"exactree: {message}")
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except KeyboardInterrupt:
        return _failed(INTERRUPTED, "interrupted")
    except (UndecidedError, WorkerError) as error:
        return _failed(UNDECIDED, f"undecided: {error}")
    except (ExactreeError, ImportError) as error:
        return _failed(BAD_INPUT, error)
    except OSError as error:
        return _failed(
            BAD_INPUT, f"{error.filename}: {error.strerror}" if error.filename else error
        )
    except MemoryError:
        return _failed(BAD_INPUT, "out of memory; docs/limits.md says what an input needs")
    except Exception:  # Python's own status, 1, would read as a violation
        sys.excepthook(*sys.exc_info())
        return _failed(UNDECIDED, "this is a fault in exactree itself; nothing was decided")
    return status
