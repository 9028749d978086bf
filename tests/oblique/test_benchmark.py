"""The oblique benchmark runs, and the figures that the manual publishes hold."""

import pytest

from tests import outside


@pytest.fixture
def oblique(monkeypatch):
    outside.module("sklearn")
    monkeypatch.syspath_prepend(outside.ROOT / "benchmarks")
    return outside.module("oblique")


@pytest.fixture
def peers():
    outside.module("stree")
    outside.program("java")
    outside.installed_file("/usr/share/java/weka.jar")


@pytest.mark.usefixtures("peers")
def test_every_learner_learns_iris(oblique):
    X, y = oblique.ELEVEN["iris"]()
    for name, learn in oblique.COMPARED.items():
        predicted, leaves = learn(X[::2], y[::2], X[1::2])
        assert sum(predicted == y[1::2]) >= 68, name
        assert 1 <= leaves <= 8, name


def test_the_finders_table_has_the_exhaustive_one_on_top(oblique, capsys):
    oblique.finders(tables=1)
    assert "| exhaustive | 100 | 100 |" in capsys.readouterr().out


@pytest.mark.thorough
def test_the_papers_experiment_has_a_row_for_each_set_up(oblique, capsys):
    oblique.paper(["iris"])
    rows = [line.split("|") for line in capsys.readouterr().out.splitlines()[2:]]
    assert len(rows) == 20
    assert all(float(row[4]) > 85 for row in rows)


@pytest.mark.thorough
def test_accuracy_on_the_eleven_sets(oblique):
    outside.program("Rscript")
    (result,) = oblique.compare(oblique.ELEVEN, {"tsdt": oblique.ours()}).values()
    assert result.accuracy >= 86
    assert result.leaves <= 12
