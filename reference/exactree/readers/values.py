"""From the spellings in a column of text to the values that they stand for."""

import math
import re
import unicodedata
from array import array
from collections.abc import Mapping, Sequence

from exactree.data import UNSEEN, Label
from exactree.data.notation import UnreadableError
from exactree.data.spellings import Spellings, first_few, folded
from exactree.data.text_column import TextColumn

Meanings = dict[str, Label]  # by spelling; one that is absent is missing

_CODE = re.compile(r"(?!(TRUE|FALSE|YES|NO|NA|NULL)$)[A-Z]{2,5}")
_PADDED = re.compile(r"[+-]?0\d")


def _tidy(spelling: str) -> str:
    return unicodedata.normalize("NFC", spelling.strip())


def _number(column: TextColumn, text: str) -> int | float | None:
    """A label as a number: an integer where it is whole, and None where it is none."""
    if "," in text and column.notation.mark != ",":
        return None
    try:
        if re.fullmatch(r"[+-]?\d{1,300}", spelling := column.notation.spelling(text)):
            return int(spelling)
        number = column.notation.number(text)
    except UnreadableError:
        return None
    return int(number) if number.is_integer() else number


def _texts(column: TextColumn, missing: frozenset[str]) -> dict[str, str]:
    """The tidied text of each spelling that is not missing."""
    texts = {spelling: _tidy(spelling) for spelling in column.spellings}
    written = {text: spelling for spelling, text in texts.items()}
    presumed = missing.intersection(written) - column.notation.markers - {"", "?"}
    if "NA" in presumed and (codes := list(filter(_CODE.fullmatch, written))):
        option = column.listener.option
        raise column.error(
            written["NA"],
            f"may be a missing value or a code like {codes[0]!r}; use {option('missing', 'NA')} "
            f"if it is missing, and {option('keep_na')} if it is a value",
        )
    if presumed:
        column.listener.assumed(f"missing, in {column.name}: {first_few(sorted(presumed))}")
    return {spelling: text for spelling, text in texts.items() if text not in missing}


def _refuse_variants(column: TextColumn, texts: Mapping[str, str]) -> None:
    """Yes and yes may be one value or two, and only the file's author knows."""
    first: dict[str, str] = {}
    option = column.listener.option("nominal", column.name)
    for spelling, text in texts.items():
        if texts[other := first.setdefault(folded(text), spelling)] != text:
            raise column.error(
                spelling,
                f"is nearly {texts[other]!r:.60} of {column.where(other)}; "
                f"spell them alike, or keep them apart with {option}",
            )


def own_meanings(column: TextColumn, missing: frozenset[str], *, literal: bool) -> Meanings:
    """The values of a column that declares none: numbers if all are, and otherwise text.

    `literal` keeps apart whatever is spelled differently, such as Yes and yes, or 1.1 and 1.10.
    """
    texts = _texts(column, missing)
    numbers: Meanings = {}
    for spelling, text in texts.items():
        if _PADDED.match(text) or (number := _number(column, text)) is None or number != number:
            break
        numbers[spelling] = number
    else:
        if not literal or len(set(numbers.values())) == len(set(texts.values())):
            return numbers
    if not literal:
        _refuse_variants(column, texts)
    return dict(texts)


def declared_meanings(
    column: TextColumn, values: Sequence[Label], missing: frozenset[str], *, literal: bool
) -> Meanings:
    """The spellings as `values`, where the text 1 may be the number and TRUE the boolean.

    A spelling that is none of them, and is not missing, stands for its own text.
    """
    exact = {_tidy(str(value)): value for value in values}
    exact |= {value: value for value in values if isinstance(value, str)}
    meanings: Meanings = {}
    others = {}
    for spelling in filter(None, column.spellings):
        text = spelling if spelling in exact else _tidy(spelling)
        if text in exact and text not in column.notation.markers:
            meanings[spelling] = exact[text]
        elif text not in missing:
            others[spelling] = text
    near, known = {}, Spellings(values if others and not literal else ())
    for spelling, text in others.items():
        number = _number(column, text)
        if (value := known.find(text if number is None else repr(number))) is None:
            continue
        near[spelling] = value
        if folded(text) == folded(str(value)):
            rivals = {other: _tidy(other) for other, meant in meanings.items() if meant == value}
            _refuse_variants(column, rivals | {spelling: text})
    if near:
        pairs = first_few(f"{others[spelling]} as {value}" for spelling, value in near.items())
        column.listener.assumed(f"read, in {column.name}: {pairs}")
    return {**others, **meanings, **near}


def coded(
    column: TextColumn, meanings: Meanings, values: Sequence[Label], *, allow_unseen: bool = False
) -> "array[float]":
    """The column as indices into `values`.  [DATA-2]"""
    codes: dict[Label | None, float] = {value: code for code, value in enumerate(values)}
    if unseen := [spelling for spelling, value in meanings.items() if value not in codes]:
        if not allow_unseen:
            raise column.error(unseen[0], f"is not among {first_few(map(repr, values))}")
        column.listener.assumed(
            f"new to the tree, in {column.name}: {first_few(map(_tidy, unseen))}"
        )
    codes[None] = math.nan
    return column.recoded([codes.get(meanings.get(cell), UNSEEN) for cell in column.spellings])
