import shlex
from typing import NamedTuple

import pytest

from exactree.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line, without its `exactree`, in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: Outcome(main(shlex.split(line)), *capsys.readouterr())
