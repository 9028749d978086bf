"""The figures that may end a line: class counts, an impurity and a gain."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from exactree.criteria import Criterion
from exactree.errors import TreeError
from exactree.exact import Rational, parse
from exactree.importers.text.names import Names, digits, items
from exactree.tree.rounded import Rounded

_NUMBER = r"[~≈]? ?[-−]?(?:\d+ ?/ ?\d+|\d*[.,]?\d+(?:[eE][-+]?\d+)?)"
_NAMED = re.compile(
    r"[ ,;(\[](?P<name>gini|entropy|error|impurity|gain[ _]?ratio|(?:info(?:rmation)? )?gain)"
    rf" *[=:]? *(?P<number>{_NUMBER})[)\]]?$",
    re.IGNORECASE,
)
_LONGEST_NAMED = 200
_COUNT = r"[~≈]?\d[\d./]{0,99}(?:e-?\d+)?"
_MOST_FIGURES = 4

Figures = dict[str, str]  # as typed, by their names in lower case


def readings(words: str) -> Iterator[tuple[str, Figures]]:
    """The line with ever more of its end taken for figures, since a name may look like one."""
    figures: Figures = {}
    for _ in range(_MOST_FIGURES + 1):
        yield words, figures
        words = " " + words.rstrip(" ,;")
        if named := _NAMED.search(words, max(0, len(words) - _LONGEST_NAMED)):
            name = re.sub("^info.* ", "", re.sub("[ _]?ratio", " ratio", named["name"].lower()))
            start, text = named.start(), named["number"]
        else:
            start = max(words.rfind("["), words.rfind("("))
            name, text = "counts", words[max(start, 0) + 1 :].removesuffix("]").removesuffix(")")
        if start < 0 or name in figures:
            return
        words, figures = words[:start].strip(" ,;"), {name: text, **figures}


def _figure(text: str) -> Rational:
    """A decimal is right to its digits. A whole number or a fraction is exact."""
    bare = text.strip().lstrip("~≈ ")
    spelling = digits(bare.replace(",", "."))
    if not -sys.float_info.max <= parse(spelling) <= sys.float_info.max:
        raise TreeError(f"{bare!r:.60} is too large for a figure")
    is_rounded = "/" not in spelling and (bare != text.strip() or "." in spelling)
    return Rounded(spelling) if is_rounded else parse(spelling)


def _by_position(text: str) -> list[Rational] | None:
    cells = list(filter(None, re.split(r"[\s,，;]", text)))
    return list(map(_figure, cells)) if all(re.fullmatch(_COUNT, c) for c in cells) else None


def _by_name(text: str, classes: Names) -> dict[int, Rational]:
    """Counts such as `2 yes, 3 no` or `yes: 2, no: 3`."""

    def count(piece: str) -> tuple[int, Rational] | None:
        words = piece[1:].strip()
        name, _, amount = words.replace("=", ":").rpartition(":")
        pairs = [(words[: len(name)], amount.strip())]
        if leading := re.match(_COUNT, words):
            pairs.append((words[leading.end() :], leading[0]))
        for name, amount in pairs:
            if (label := classes.find(name)) is not None and re.fullmatch(_COUNT, amount):
                return label, _figure(amount)
        return None

    found, rest = items(re.split("(?=[,，;])", "," + text)[1:], count)
    if rest or len(dict(found)) < len(found):
        raise TreeError(f"expected counts such as [2, 3] or [2 yes, 3 no], found {text!r:.60}")
    return dict(found)


def implied_order(leaves: Iterable[tuple[int, Figures]], class_count: int) -> list[int]:
    """With no header, the class of each count: a leaf's largest count is that of its class."""
    votes = Counter[tuple[int, int]]()
    for label, figures in leaves:
        cells = re.findall(r"\d+\.?\d*", figures.get("counts", ""))
        if len(cells) == class_count and not re.search(r"[^\d\s.,，;~≈]", figures["counts"]):
            counts = list(map(float, cells))
            if counts.count(max(counts)) == 1:
                votes[counts.index(max(counts)), label] += 1
    order: dict[int, int] = {}
    for place, label in sorted(votes, key=lambda pair: (-votes[pair], pair[0] != pair[1])):
        if place not in order and label not in order.values():
            order[place] = label
    others = iter(sorted(set(range(class_count)).difference(order.values())))
    return [order[place] if place in order else next(others) for place in range(class_count)]


def _counts(text: str, classes: Names, order: list[int]) -> dict[str, Any]:
    if (counts := _by_position(text)) is None:
        by_class = _by_name(text, classes)
    elif len(counts) == len(order):
        by_class = dict(zip(order, counts, strict=True))
    elif len(counts) == 1:
        return {"weight": counts[0]}
    else:
        raise TreeError(f"there are {len(counts)} counts for {len(order)} classes")
    return {"counts": {classes.labels[label]: count for label, count in by_class.items()}}


def stated(
    figures: Figures, classes: Names, order: list[int], criterion: Criterion
) -> dict[str, Any]:
    """The figures as the builder takes them. `order` gives the class of each count."""
    score = "gain ratio" if criterion.is_ratio else "gain"
    impurity = "entropy" if criterion.is_ratio else criterion.name
    found: dict[str, Any] = {}
    for name, text in figures.items():
        if name == "counts":
            found |= _counts(text, classes, order)
        elif name in {"impurity", impurity, score}:
            found["gain" if name == score else "impurity"] = _figure(text)
        else:
            raise TreeError(
                f"it states the {name}, but the criterion {criterion.name} has the {impurity} and "
                f"the {score}; name the dialect or the criterion that the tree was grown by"
            )
    return found
