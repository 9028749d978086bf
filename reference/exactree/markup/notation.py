"""Formulas are written once, in plain ASCII, and translated to LaTeX and HTML."""

import re
from functools import lru_cache
from typing import Literal

_FRACTION = r'<span class="frac"><i>\1</i><b>/</b><i>\2</i></span>'
_NESTED = r"((?:[^()]|\([^()]*\))*)"

# How each piece reads in LaTeX and in HTML. The first match counts. An @ stands for the first
# group, translated in its turn.
_NOTATION = [
    (rf"sqrt\({_NESTED}\)", r"\\sqrt{@}", "√(@)"),
    (r"\^\(([^()]*)\)", r"^{\1}", r"<sup>\1</sup>"),
    (r"\^(\d+)", r"^{\1}", r"<sup>\1</sup>"),
    (r"(?<![\d.])(\d+)/(\d+)(?![\d.])", r"\\frac{\1}{\2}", _FRACTION),
    (r"log2", r"\\log_2", "log<sub>2</sub>"),
    (r"(\d)e([+-]\d+)", r"\1\\cdot 10^{\2}", r"\1·10<sup>\2</sup>"),
    (r"\balpha\b", r"\\alpha", "α"),
    (r"[A-Za-z][A-Za-z\d]*(?: [a-z\d]+)*", r"\\text{\g<0>}", r"\g<0>"),
    (r"\.\.\.", r"\\cdots", "…"),
    (r"\((\d+/\d+)\)", r"\\left(@\\right)", '<span class="whole">(@)</span>'),  # never broken
    (r"\*", r"\\cdot ", "·"),
    ("~", r"\\approx ", "≈"),
    ("<=", r"\\le ", "≤"),
    ("<", "< ", "&lt;"),
    (">", "> ", "&gt;"),
    ("-", "-", "−"),
]
_PIECES = [re.compile(row[0]) for row in _NOTATION]
_ANY_PIECE = re.compile("|".join(f"(?P<p{n}>{row[0]})" for n, row in enumerate(_NOTATION)))


@lru_cache(maxsize=4096)
def _piece(number: int, words: str, form: Literal["latex", "html"]) -> str:
    piece = _PIECES[number].match(words)
    assert piece is not None
    words = piece.expand(_NOTATION[number][1 if form == "latex" else 2])
    return words.replace("@", translated(piece[1], form)) if "@" in words else words


def translated(formula: str, form: Literal["latex", "html"]) -> str:
    return _ANY_PIECE.sub(lambda m: _piece(int(str(m.lastgroup)[1:]), m[0], form), formula)
