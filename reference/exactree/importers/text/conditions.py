"""One line's condition, and the test that a node's conditions make together."""

import math
import operator
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from exactree.builder import Sketch, by_value, cut
from exactree.data import Attribute, Table, times
from exactree.errors import ExactreeError, TreeError
from exactree.exact import Rational, decimal_value, rational
from exactree.importers.text.names import Names, divisions, items, number

SIGN = re.compile(
    r"<=|=<|>=|=>|==|!=|<>|[<>=≤≥≠⩽⩾∈∉＜＞＝]|(?<= )(?:not +in|in|is +not|is)\b", re.IGNORECASE
)
_SYNONYMS = {
    "<=": ["=<", "≤", "⩽"],
    ">=": ["=>", "≥", "⩾"],
    "<": ["＜"],
    ">": ["＞"],
    "=": ["==", "＝", "is", "in", "∈"],
    "!=": ["<>", "≠", "isnot", "notin", "∉"],
}
_PLAIN = {other: sign for sign, others in _SYNONYMS.items() for other in others}
_HOLDS = {
    "<=": operator.le,
    "<": operator.lt,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
_TERM = re.compile(r"([-+−]) *(?:([\d./]+(?:[eE][-+]?\d+)?) *[*·×]?)?(.*)")
_OPENING = re.compile(r"^(\d+[.)] +)?((el|else +)?if +)?", re.IGNORECASE)
_OR_MISSING = re.compile(r"(.*) or +missing", re.IGNORECASE)

Terms = tuple[tuple[int, Rational], ...]  # w·x, as columns with their weights


@dataclass(frozen=True, slots=True)
class Claim:
    """A condition: w·x, a sign and a threshold; or a nominal column and some of its values."""

    terms: Terms
    sign: str  # a key of `_HOLDS`, "known" or "missing"
    threshold: Rational = 0
    values: frozenset[int] = frozenset()
    takes_missing: bool = False


def _threshold(text: str, attribute: Attribute) -> Rational:
    if attribute.time_kind is None or text.endswith(" s"):
        return number(text.removesuffix(" s"))
    meanings = set(times.readings(attribute.time_kind, text)) - {None}
    if len(meanings) != 1:
        example = attribute.spell(1_735_603_200 if attribute.kind == "date" else 93_600)
        raise TreeError(f"write the {attribute.kind} {text!r:.60} like {example}")
    return rational(meanings.pop())


@dataclass
class Columns:
    """The columns that a tree's tests may read."""

    table: Table
    _values: dict[int, Names] = field(default_factory=dict)

    @cached_property
    def names(self) -> Names:
        return Names(attribute.name for attribute in self.table.attributes)

    def _term(self, text: str) -> tuple[int, Rational] | None:
        parts = _TERM.fullmatch(text.strip())
        assert parts is not None
        sign = 1 if parts[1] == "+" else -1
        if (j := self.names.find(parts[0][1:])) is not None:
            return j, sign
        j = self.names.find(parts[3]) if parts[2] else None
        return None if j is None else (j, sign * number(parts[2]))

    def _terms(self, text: str) -> Terms | None:
        if (j := self.names.find(text)) is not None:
            return ((j, 1),)
        signed = text if text.startswith(("-", "+", "−")) else "+" + text
        terms, rest = items(re.split("(?=[-+−])", signed)[1:], self._term)
        is_numeric = all(self.table.attributes[j].is_numeric for j, _ in terms)
        is_normal = len(dict(terms)) == len(terms) and any(weight for _, weight in terms)
        return tuple(sorted(terms)) if is_numeric and is_normal and not rest else None

    def _selected(self, j: int, sign: str, text: str) -> frozenset[int]:
        attribute = self.table.attributes[j]
        if j not in self._values:
            self._values[j] = Names(attribute.values)
        names, what = self._values[j], f"the values of {attribute.name!r}"
        every = frozenset(range(len(attribute.values)))
        if sign in {"=", "!="}:
            if (code := names.find(text)) is not None:
                return frozenset([code]) if sign == "=" else every - {code}
            is_set = text[:1] + text[-1:] in {"{}", "[]", "()"}
            listed = frozenset(names.listed(text[1:-1] if is_set else text, what))
            return listed if sign == "=" else every - listed
        if attribute.kind != "ordinal":
            raise TreeError(f"{attribute.name!r} is nominal, so its values have no order")
        if (code := names.find(text)) is None:
            raise names.unknown(text, what)
        return frozenset(value for value in every if _HOLDS[sign](value, code))

    def _claim(self, terms: Terms, mark: str, text: str) -> Claim:
        sign, j = _PLAIN.get(mark := mark.lower().replace(" ", ""), mark), terms[0][0]
        attribute = self.table.attributes[j]
        if mark == "is" and text.lower() in {"known", "missing"}:
            is_known = text.lower() == "known"
            values = frozenset(range(len(attribute.values) * is_known))
            return Claim(terms, text.lower(), values=values, takes_missing=not is_known)
        if attribute.is_numeric:
            return Claim(terms, sign, number(text) if terms[1:] else _threshold(text, attribute))
        return Claim(terms, sign, values=self._selected(j, sign, text))

    def claim(self, words: str) -> Claim:
        """Nothing is quoted, so a condition is divided where the data's own names fit."""
        errors: list[ExactreeError] = []
        signs = list(divisions(SIGN, words))
        for subject, mark, text in reversed(signs):
            if not (terms := self._terms(subject) or self._terms(_OPENING.sub("", subject))):
                continue
            readings = [(text, False)]
            if ending := _OR_MISSING.fullmatch(text):
                readings.append((ending[1].strip(), True))
            for operand, takes_missing in readings:
                try:
                    claim = self._claim(terms, mark, operand)
                except ExactreeError as error:
                    errors.append(error)
                else:
                    return replace(claim, takes_missing=True) if takes_missing else claim
        if errors:
            raise errors[-1]
        if signs:
            raise self.names.unknown(_OPENING.sub("", signs[0][0]), "the columns")
        raise TreeError(f"expected a condition such as 'x <= 3' or 'x = a', found {words!r:.60}")

    def _as_halves(self, one: Claim, other: Claim) -> tuple[Rational, bool]:
        """Conditions such as x = 0 and x = 1, if on the column's values they are one cut.

        Returns its threshold, and whether `one` is the upper side.
        """
        attribute = self.table.attributes[j := one.terms[0][0]]
        values = [decimal_value(value) for value, _ in self.table.ascending(j)]
        sides = [[_HOLDS[c.sign](value, c.threshold) for value in values] for c in (one, other)]
        for value, first, second in zip(values, *sides, strict=True):
            if first == second:
                raise TreeError(
                    f"the value {attribute.spell(value)} of {attribute.name!r} fits "
                    f"{'both branches' if first else 'neither branch'}; write them with <= and >"
                )
        turns = [i for i in range(1, len(values)) if sides[0][i - 1] != sides[0][i]]
        if len(turns) != 1:
            raise _no_cut(attribute)
        return Fraction(values[turns[0] - 1] + values[turns[0]], 2), sides[1][0]

    def _cut(self, claims: Sequence[Claim]) -> tuple[Rational | float, bool, bool]:
        """The threshold, whether the test is strict, and whether its upper side comes first."""
        if len(claims) != 2:
            raise _no_cut(self.table.attributes[claims[0].terms[0][0]])
        one, other = claims
        if (signs := {one.sign, other.sign}) == {"known", "missing"}:
            return math.inf, False, one.sign == "missing"
        if signs in ({"<=", ">"}, {"<", ">="}) and one.threshold == other.threshold:
            return one.threshold, "<" in signs, ">" in one.sign
        if one.terms != ((one.terms[0][0], 1),) or not signs <= _HOLDS.keys():
            raise TreeError("the two branches are not the two sides of one threshold")
        threshold, is_upper_first = self._as_halves(one, other)
        return threshold, False, is_upper_first

    def test(self, claims: Sequence[Claim], children: Sequence[Any], **figures: Any) -> Sketch:
        """The branch whose children these conditions lead to."""
        attribute = self.table.attributes[j := claims[0].terms[0][0]]
        if len(claims) < 2:
            raise TreeError(f"this test of {attribute.name!r} has no other branch")
        takers = [k for k, claim in enumerate(claims) if claim.takes_missing]
        if len(takers) > 1:
            raise TreeError("missing values go down more than one branch of this test")
        missing = takers[0] if takers else None
        if attribute.is_numeric:
            theta, strict, is_upper_first = self._cut(claims)
            if is_upper_first:
                children, missing = children[::-1], None if missing is None else 1 - missing
            weights = dict(claims[0].terms)
            return cut(weights, theta, *children, strict=strict, missing=missing, **figures)
        for code, count in Counter(code for claim in claims for code in claim.values).items():
            if count > 1:
                raise TreeError(
                    f"{attribute.values[code]!r:.60} goes down two branches of this test"
                )
        groups = [[attribute.values[code] for code in sorted(c.values)] for c in claims]
        return by_value(j, zip(groups, children, strict=True), missing=missing, **figures)


def _no_cut(attribute: Attribute) -> TreeError:
    return TreeError(
        f"{attribute.name!r} is numeric, so a test of it is one threshold with two branches; "
        "if its numbers are names, declare it nominal"
    )
