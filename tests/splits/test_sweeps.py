import pytest

from exactree.dialect import Dialect
from exactree.fast import FastSearch, lines, sweeps
from exactree.tree import Normal
from tests.splits.test_work import root_of

pytestmark = pytest.mark.clause("FAST-8")


def test_a_block_is_swept_in_order_of_value_up_to_its_last_record():
    runs, sums = [[0, 1, 4, 9], [2, 3, 5]], [[0, 1, 3, 6, 10], [0, 5, 11, 18]]
    assert list(sweeps.in_order(runs, sums, (1, 0), (3, 3))) == [(0, 2), (1, 5), (1, 6), (0, 3)]
    assert list(sweeps.in_order(runs, None, (1, 1), (3, 3))) == [(0, 1), (1, 1), (0, 1)]


def test_the_losses_of_a_sweep():
    # (2,2,2) has the mass 4; (1,0,0)|(1,2,2) has 16/5, and (1,2,0)|(1,0,2) has 8/3.
    losses = sweeps.gini_changes([0, 0, 0], [2, 2, 2], [(0, 1), (1, 2)])
    assert list(losses) == pytest.approx([16 / 5 - 4, 8 / 3 - 4])


def test_a_short_line_that_loses_is_never_halved(monkeypatch):
    halved, halve = [], lines.halve_many_classes
    monkeypatch.setattr(lines, "halve_many_classes", lambda *a: halved.append(a) or halve(*a))
    root = root_of([[i, i % 10] for i in range(30)], [i // 10 for i in range(30)])
    FastSearch.of(root).contenders([Normal.along(0), Normal.along(1)], Dialect())
    assert len(halved) == 1
