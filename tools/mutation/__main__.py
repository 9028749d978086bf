"""Mutation testing: `python -m tools.mutation [PATH ...]`. See docs/mutation.md."""

import argparse
import sys

import pytest

from tools.mutation.mutants import SOURCE
from tools.mutation.trial import Trial

# The documents' files, and their quick tests.
TARGETS = [
    *("geometry.py", "two_stage.py", "directions/components.py", "hunt.py", "splits.py"),
    *("criteria.py", "stopping.py", "pruning", "evaluation.py"),
]
TESTS = [
    *("tests/test_criteria.py", "tests/splits/test_definition.py", "tests/growth"),
    *("tests/oblique/test_geometry.py", "tests/oblique/test_finders.py"),
    *("tests/oblique/test_paper.py", "tests/pruning", "tests/evaluation"),
]


def files_under(paths: list[str]) -> list[str]:
    found = (sorted((SOURCE / path).rglob("*.py")) or [SOURCE / path] for path in paths)
    return [file.relative_to(SOURCE).as_posix() for files in found for file in files]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.mutation", description=__doc__)
    parser.add_argument("paths", nargs="*", default=TARGETS, help="relative to the package")
    parser.add_argument("--tests", nargs="+", default=TESTS, help="files or folders of tests")
    parser.add_argument(
        "--effort", type=float, default=1, help="CPU seconds of tests for each mutant (default 1)"
    )
    arguments = parser.parse_args()
    if absent := [path for path in arguments.paths if not (SOURCE / path).exists()]:
        parser.error(f"the package has no {absent[0]}")
    trial = Trial(files_under(arguments.paths), files_under(TARGETS), arguments.effort)
    quiet = ["-qq", "-s", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:cov"]
    return pytest.main([*quiet, *arguments.tests], plugins=[trial])


if __name__ == "__main__":
    sys.exit(main())
