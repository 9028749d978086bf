"""What the tests need from outside: a missing peer skips a test, except in CI, where it fails."""

import importlib.metadata
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def absent(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed; .ci/run should have installed it")
    pytest.skip(f"{what} is not installed", allow_module_level=True)


def module(name):
    """Import an optional Python package."""
    try:
        return importlib.import_module(name)
    except ImportError:
        return absent(name)


def program(name):
    """The path of a program on PATH."""
    return shutil.which(name) or absent(name)


def installed_file(path):
    """A file that a system package provides."""
    return Path(path) if Path(path).exists() else absent(path)


def shared_file(relative):
    """A file that may not be copied into the project, kept in a folder beside it."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent")
    return path


def at_least(package, release):
    """For a test of a peer's present behaviour, which an older release does not have."""
    try:
        installed = importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        absent(package)
    if tuple(map(int, installed.split(".")[: len(release)])) < release:
        absent(f"{package} {'.'.join(map(str, release))} or later")
