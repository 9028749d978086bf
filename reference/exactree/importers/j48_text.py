"""The text that Weka prints for a J48 model, cut into lines and settings."""

import re
from dataclasses import dataclass
from typing import Any

from exactree.capacity import MAX_TREE_BYTES, require_at_most
from exactree.errors import TreeError
from exactree.exact import Rational, parse

_TITLE = re.compile(r"J48 (un)?pruned tree")
_SETTINGS = re.compile(r"Options:(.*)|Scheme:\s*weka\.classifiers\.trees\.J48(.*)")
_TOTAL = re.compile(r"(Number of Leaves|Size of the tree)\s*:\s*(\d{1,12})")
_INDENT = re.compile(r"(?:\|\s+)*+")
_AMOUNT = r"\d{1,30}(?:\.\d{1,30})?(?:E\d{1,3})?"
_FIGURES = re.compile(rf"({_AMOUNT})(?:/({_AMOUNT}))?\)")
RESOLUTION = parse("0.005")

_VALUED = {"-C": "confidence", "-M": "min_cases"}
_SWITCHES: dict[str, dict[str, Any]] = {
    "-U": {"prune": "none"},
    "-S": {"raising": False},
    "-B": {"nominal_split": "one_vs_rest"},
}
# These do not change the tree. Each is followed by so many values.
_HARMLESS = {"-A": 0, "-L": 0, "-D": 0, "-output-debug-info": 0, "-do-not-check-capabilities": 0}
_HARMLESS |= {"-Q": 1, "-num-decimal-places": 1, "-batch-size": 1}


@dataclass(frozen=True, slots=True)
class Line:
    """One branch. If it may end in a leaf, `words` stop before that leaf's figures."""

    number: int
    depth: int
    words: str
    figures: dict[str, Rational] | None

    def error(self, problem: str) -> TreeError:
        return TreeError(f"line {self.number} of the J48 tree: {problem}")


@dataclass(frozen=True, slots=True)
class Printout:
    lines: list[Line]
    options: dict[str, Any]
    totals: dict[str, int]


def _options(words: list[str]) -> dict[str, Any]:
    """Weka's switches as options of the j48 dialect.  [J48-9]"""
    options: dict[str, Any] = {}
    pending, unknown = iter(words), []
    for word in pending:
        if word in _VALUED:
            options[_VALUED[word]] = next(pending, "")
        elif word in _SWITCHES:
            options |= _SWITCHES[word]
        elif word not in _HARMLESS:
            unknown.append(word)
        elif _HARMLESS[word]:
            next(pending, "")
    return options | ({"unknown_settings": " ".join(unknown)[:80]} if unknown else {})


def _line(number: int, text: str, is_last_of_its_depth: bool) -> Line:
    indent = _INDENT.match(text)
    assert indent is not None
    depth, words = indent[0].count("|"), text[indent.end() :]
    head, _, tail = words.rpartition(" (")
    if not is_last_of_its_depth or not (figures := _FIGURES.fullmatch(tail)):
        return Line(number, depth, words, None)
    weight, errors = parse(figures[1]), parse(figures[2] or "0")
    return Line(number, depth, head, {"weight": weight, "errors": errors, "resolution": RESOLUTION})


def _lines(numbered: list[tuple[int, str]]) -> list[Line]:
    """A line is a leaf's unless a deeper one follows, however its last value is spelt."""
    depths = [_line(number, text, False).depth for number, text in numbered]
    return [
        _line(number, text, following <= depth)
        for (number, text), depth, following in zip(numbered, depths, [*depths[1:], 0], strict=True)
    ]


def printout_of(text: str) -> Printout:
    """Find the first tree in Weka's whole output, or take a bare tree as it is.  [J48-9]"""
    require_at_most(len(text), MAX_TREE_BYTES, "bytes of J48 text")
    stripped = enumerate(map(str.strip, text.removeprefix("\ufeff").splitlines()), 1)
    rows = [(number, row) for number, row in stripped if row.strip("-")]
    title = next((i for i, (_, row) in enumerate(rows) if _TITLE.fullmatch(row)), -1)
    end = next((i for i in range(title + 1, len(rows)) if _TOTAL.fullmatch(rows[i][1])), len(rows))
    totals = {m[1]: int(m[2]) for _, row in rows[end : end + 2] if (m := _TOTAL.fullmatch(row))}
    if end == title + 1:
        raise TreeError("there is no J48 tree in the text")
    if title >= 0 and len(totals) < 2:
        raise TreeError("the J48 tree is cut short: 'Size of the tree' does not follow it")
    options: dict[str, Any] = {}
    for _, row in rows[: title + 1]:
        if settings := _SETTINGS.fullmatch(row):
            options = _options((settings[1] or settings[2] or "").split())
    if title >= 0 and "unpruned" in rows[title][1]:
        options = {k: v for k, v in options.items() if k not in {"confidence", "raising"}}
        options["prune"] = "none"
    return Printout(_lines(rows[title + 1 : end]), options, totals)
