"""Checks on the value of an option. Each takes the option's name and returns the clean value."""

from collections.abc import Callable, Sequence
from typing import Any

from exactree.errors import ExactreeError, OptionError
from exactree.exact import Rational, rational


def _number(name: str, value: Any, wanted: str, fits: Callable[[Rational], bool]) -> Rational:
    try:
        if not isinstance(value, bool) and fits(number := rational(value)):
            return number
    except ExactreeError:
        pass
    raise OptionError(f"{name} must be {wanted}, not {value!r}")


def amount(name: str, value: Any) -> Rational:
    return _number(name, value, "a number of at least 0", lambda number: number >= 0)


def share(name: str, value: Any) -> Rational:
    return _number(name, value, "a number from 0 to 1", lambda number: 0 <= number <= 1)


def inside(low: Rational, high: Rational) -> Callable[[str, Any], Rational]:
    wanted = f"a number above {low} and below {high}"
    return lambda name, value: _number(name, value, wanted, lambda number: low < number < high)


def whole(least: int) -> Callable[[str, Any], int]:
    def check(name: str, value: Any) -> int:
        wanted = f"a whole number of at least {least}"
        return int(_number(name, value, wanted, lambda n: n.denominator == 1 and n >= least))

    return check


def flag(name: str, value: Any) -> bool:
    spelling = str(value).lower()
    if spelling not in {"true", "false", "yes", "no"}:
        raise OptionError(f"{name} must be true or false, not {value!r}")
    return spelling in {"true", "yes"}


def choice(allowed: Sequence[str]) -> Callable[[str, Any], str]:
    def check(name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in allowed:
            raise OptionError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
        return value

    return check
