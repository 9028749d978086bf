"""The side-by-side page has every statement, in order, beside the code that runs."""

import html
import inspect
import re
import sys
import textwrap
from urllib.parse import unquote

import pytest

from exactree import criteria, geometry, hunt, two_stage
from exactree.pruning import estimates, weakest_link
from tests import outside
from tools import trace


@pytest.fixture(scope="module")
def command():
    outside.module("markdown_it")
    return outside.module("tools.reading.__main__").main


@pytest.fixture(scope="module")
def file(command, tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "page.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["reading", "-o", str(path)])
        command()
    return path


@pytest.fixture(scope="module")
def page(file):
    return file.read_text("utf-8")


def words(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def beside(page, id):
    """The text from a statement up to the end of its passage."""
    return words(page.split(f'<p id="{id}">')[1].split('<div class="statements">')[0])


def test_the_statements_come_once_each_in_the_documents_order(page):
    expected = [f"P{n}" for n in range(1, 31)] + [f"N{n}" for n in range(1, 51)]
    assert re.findall(r'<p id="([PN]\d+)">', page) == expected


@pytest.mark.parametrize(
    ("statement", "clause", "function"),
    [
        ("P13", "GEO-4", geometry.component),
        ("P20", "TWO-1", two_stage.best_test),
        ("P25", "TWO-5", two_stage.induce),
        ("P29", "PRUNE-12", weakest_link.weakest_links),
        ("N1", "HUNT-1", hunt.hunt),
        ("N11", "IMP-2", criteria.gini),
        ("N11", "IMP-2", criteria.shares),  # which it calls
        ("N36", "PRUNE-2", estimates.pessimistic_estimate),
    ],
)
def test_a_statement_has_its_clause_and_the_source_that_runs(page, statement, clause, function):
    passage = beside(page, statement)
    assert f"\n{clause} " in passage
    assert textwrap.dedent(inspect.getsource(function)) in passage


def test_a_base_case_is_shown_by_its_own_lines(page):
    assert "decideif records.is_pure:" in beside(page, "N2")


def test_a_statement_has_its_proofs_and_its_errata(page):
    passage = beside(page, "P15")
    assert "def test_proposition_1(" in passage
    assert "E4 Proposition 1 is garbled" in passage
    assert "def test_e4_" in passage


def test_every_normative_clause_of_a_statement_shows_code(page):
    for clause in trace.clauses():
        if clause.listed("PN") and not clause.is_informal:
            article = page.split(f'<article id="{clause.id}">')[1].split("</article>")[0]
            assert re.search(r'<div class="evidence">\s*<figure>', article), clause.id


def test_every_link_leads_somewhere(page, file):
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert {clause.id for clause in trace.clauses()} <= set(ids)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(ids)
    files = set(re.findall(r'href="(?!#|https?:)([^"]+)"', page))
    assert [name for name in files if not (file.parent / unquote(name)).exists()] == []


@pytest.mark.thorough
def test_a_folder_that_does_not_exist_is_named(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["reading", "-o", str(tmp_path / "absent" / "page.html")])
    with pytest.raises(SystemExit, match="2"):
        command()
    assert "cannot write" in capsys.readouterr().err
