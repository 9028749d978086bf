"""Mutation testing: `python -m tools.mutation [PATH ...]`. See docs/mutation.md."""

import argparse
import sys

import pytest

from tools.mutation.mutants import SOURCE
from tools.mutation.trial import Trial

TARGETS = ["criteria.py", "splits", "growth", "pruning", "oracle"]
TESTS = [
    "tests/test_criteria.py",
    "tests/splits",
    "tests/growth",
    "tests/pruning",
    "tests/oracle",
    "tests/dialects",
    "tests/rules",
    "tests/oblique/test_oblique_audit.py",
    "tests/oblique/test_tsdt.py",
]


def files_under(paths: list[str]) -> list[str]:
    found = (sorted((SOURCE / path).rglob("*.py")) or [SOURCE / path] for path in paths)
    return [file.relative_to(SOURCE).as_posix() for files in found for file in files]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.mutation", description=__doc__)
    parser.add_argument("paths", nargs="*", default=TARGETS, help="relative to the package")
    parser.add_argument(
        "--effort", type=float, default=1, help="CPU seconds of tests for each mutant (default 1)"
    )
    arguments = parser.parse_args()
    trial = Trial(files_under(arguments.paths), files_under(TARGETS), arguments.effort)
    quiet = ["-qq", "-s", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:cov"]
    return pytest.main([*quiet, *TESTS], plugins=[trial])


if __name__ == "__main__":
    sys.exit(main())
