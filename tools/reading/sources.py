"""Which code stands beside a clause, and its lines as they are in the file."""

import ast
import textwrap
from functools import cache

from tools import trace

# The documents' own code, in the order in which a clause shows it.
DOCUMENTS = [
    *("geometry.py", "hunt.py", "two_stage.py", "splits.py", "criteria.py", "stopping.py"),
    *("pruning/estimates.py", "pruning/weakest_link.py", "pruning"),
    *("directions", "evaluation.py", "candidate.py", "dialects/textbook.py"),
]


@cache
def _text(path):
    return path.read_text("utf-8")


@cache
def _module(path):
    return ast.parse(_text(path))


def source(place):
    first, last = place.lines
    return textwrap.dedent("\n".join(_text(place.path).split("\n")[first - 1 : last]))


def _rank(place):
    holders = (trace.PACKAGE / name for name in DOCUMENTS)
    return next((i for i, h in enumerate(holders) if place.path.is_relative_to(h)), len(DOCUMENTS))


def _holds(outer, inner):
    (a, b), (c, d) = outer.lines, inner.lines
    return outer.path == inner.path and a <= c and d <= b and (a, b) != (c, d)


def code_of(clause, citations):
    """The places to show for a clause, and the others that cite it.

    They are those in the documents' files; or if there are none, those outside the oracle.
    """
    citing = {(p.path, p.lines): p for p in citations if clause.id in p.clauses}.values()
    outermost = (place for place in citing if not any(_holds(other, place) for other in citing))
    places = sorted(outermost, key=lambda place: (not place.name, _rank(place)))  # constants last
    shown = [place for place in places if _rank(place) < len(DOCUMENTS)] or [
        place for place in places if not place.path.is_relative_to(trace.PACKAGE / "oracle")
    ]
    return shown, [place for place in places if place not in shown]


@cache
def _definitions(path):
    parts = (part for part in _module(path).body if isinstance(part, trace.Definition))
    return {part.name: trace.Place(path, part.name, (), lines=trace.span(part)) for part in parts}


@cache
def _calls(path):
    return [node for node in ast.walk(_module(path)) if isinstance(node, ast.Call)]


def helpers(places, citations):
    """What these places call in their own files, directly or not, that cites no clause itself."""
    stating = {(place.path, place.name) for place in [*citations, *places]}
    found = list(places)
    for place in found:
        first, last = place.lines
        calls = (call for call in _calls(place.path) if first <= call.lineno <= last)
        used = (part for call in calls for part in (call.func, *call.args))
        for name in (part.id for part in used if isinstance(part, ast.Name)):
            helper = _definitions(place.path).get(name)
            if helper and (helper.path, name) not in stating and helper not in found:
                found.append(helper)
    return found[len(places) :]
