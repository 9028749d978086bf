"""Dates and durations. Both are held as seconds: a date's run from 1970-01-01 in UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from exactree.exact import Rational, spell

TimeKind = Literal["date", "duration"]
Time = date | time | timedelta
# What a text means under each of two conventions, of which one must hold for its whole column:
# day first or month first; a duration that ends in minutes or in seconds.
Readings = tuple[float | None, float | None]

_EPOCH, _MICROSECOND, _UNREADABLE = datetime(1970, 1, 1), timedelta(microseconds=1), (None, None)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?<![^\W\d])(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)(?![^\W\d])"
)
# It also matches what cannot be read, such as a year of two digits or a month in French.
_DATE = re.compile(
    rf"""((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\ )?
    (?P<day>\d{{4}}[-/.年]\d\d?[-/.月]\d\d?日? | \d{{4}}[-/](0[1-9]|1[0-2])
      | (0[1-9]|1[0-2])/\d{{4}} | \d{{4}}年\d\d?月 | \d{{4}}[-\ ]?Q[1-4] | Q[1-4][-\ ]\d{{4}}
      | \d\d?{_MONTH}(\d\d){{1,2}} | {_MONTH}-\d\d | {_MONTH}\ +\d\d?\ \d\d:[\w:+\ -]+\ \d{{4}}
      | \d\d?[-/.]\d\d?[-/.](\d\d){{1,2}}
      | \d\d?(st|nd|rd|th|\.)?[-/\ ][^\W\d]{{3,9}}\.?,?[-/\ ](\d\d){{1,2}}
      | [^\W\d]{{3,9}}\.?\ \d\d?,\ \d{{4}}
      | {_MONTH}\.?([-/\ ]\d\d?(st|nd|rd|th)?)?,?[-/\ ]\d{{4}}
    )((,?[T\ ]|(?<=\d{{4}}):)\ *(?P<clock>\d.*))?""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOCK = re.compile(r"(\d\d?)(:[\d:.,]+)\s*(?:([ap])\.?m\.?)?\s*(?:UTC|GMT)?(Z|[+-][\d:]+)?", re.I)
_DURATION = re.compile(
    r"(?=.)((?P<days>-?\d{1,9}) days?(,? \+?|$))?"
    r"((?P<minus>-)?(?P<hours>\d{1,9}):(?P<minutes>[0-5]\d)(:(?P<seconds>[0-5]\d(\.\d+)?))?"
    r"(\s*(?P<noon>[AaPp])[Mm])?)?"
)
_ISO_DURATION = re.compile(
    r"P(?!$)((?P<days>\d{1,9})D)?"
    r"(T(?!$)((?P<hours>\d{1,9})H)?((?P<minutes>\d{1,9})M)?((?P<seconds>\d{1,9}(\.\d+)?)S)?)?"
)


def kind_of(value: object) -> TimeKind | None:
    """What a value is, or what a text looks like. A time of day is the duration since midnight."""
    if not isinstance(value, str):
        return (
            "date" if isinstance(value, date) else "duration" if isinstance(value, Time) else None
        )
    if _DATE.fullmatch(text := value.strip()):
        return "date"
    return "duration" if _DURATION.fullmatch(text) or _ISO_DURATION.fullmatch(text) else None


def seconds(value: Time) -> float:
    """To the microsecond. A date that names no time zone is in UTC.  [DATA-6]"""
    if isinstance(value, time):
        value = datetime.combine(_EPOCH, value)
    if isinstance(value, datetime):
        value -= _EPOCH if value.tzinfo is None else _EPOCH.replace(tzinfo=UTC)
    elif isinstance(value, date):
        value -= _EPOCH.date()
    return value // _MICROSECOND / 10**6


def spelled(kind: TimeKind, amount: Rational) -> str:
    """Seconds as a date or a duration, without loss. What has no such spelling stays seconds."""
    whole, part = divmod(amount, 1)
    decimals = spell(1 + part)[1:]
    with suppress(OverflowError):
        span = timedelta(seconds=whole)
        if decimals[:1] in {"", "."} and "/" not in decimals:
            clock = [str((_EPOCH + timedelta(seconds=span.seconds)).time()) + decimals]
            if kind == "date":
                return " ".join([str((_EPOCH + span).date()), *clock * bool(span.seconds or part)])
            if span.days:  # as pandas writes it: the sign belongs to the days alone
                days = f"{span.days} day{'s' * (abs(span.days) != 1)}"
                return f" {'+' * (span.days < 0)}".join([days, *clock * bool(span.seconds or part)])
            return clock[0]
    return f"{spell(amount)} s"


def _hour(digits: str, noon: str | None) -> int:
    return int(digits) % 12 + 12 * (noon in "Pp") if noon and int(digits) <= 12 else int(digits)


def _moment(year: int, month: int, day: int, clock: str | None) -> float | None:
    if clock is not None and (parts := _CLOCK.fullmatch(clock)):
        clock = f"{_hour(parts[1], parts[3]):02}{parts[2]}{parts[4] or ''}"
    try:
        return seconds(datetime.combine(date(year, month, day), time.fromisoformat(clock or "00")))
    except ValueError:
        return None


def _either_way(moment: float | None) -> Readings:
    return moment, moment


def _date_readings(text: str) -> Readings:
    with suppress(ValueError):
        return _either_way(seconds(datetime.fromisoformat(text)))
    if (parts := _DATE.fullmatch(text)) is None:
        return _UNREADABLE
    digits, clock = re.findall(r"\d+", parts["day"]), parts["clock"]
    numbers = list(map(int, digits))
    if len(digits) > 3 or 4 not in (len(digits[0]), len(digits[-1])):
        return _UNREADABLE
    if name := re.search(_MONTH, parts["day"], re.IGNORECASE):
        month = _MONTHS.index(name[0][:3].casefold()) + 1
        return _either_way(_moment(numbers[-1], month, numbers[0] if numbers[1:] else 1, clock))
    if len(numbers) == 2:  # a month or a quarter counts as its first day
        part, year = sorted(numbers)
        month = 3 * part - 2 if "q" in parts["day"].lower() else part
        is_named = re.search(r"[^\W\d]{3}", parts["day"])  # in another language
        return _UNREADABLE if is_named else _either_way(_moment(year, month, 1, clock))
    if len(digits[0]) == 4:
        return _either_way(_moment(numbers[0], numbers[1], numbers[2], clock))
    first, second, year = numbers
    return _moment(year, second, first, clock), _moment(year, first, second, clock)


def _duration_readings(text: str) -> Readings:
    if (match := _DURATION.fullmatch(text) or _ISO_DURATION.fullmatch(text)) is None:
        return _UNREADABLE
    parts = match.groupdict()
    clock = timedelta(
        hours=_hour(parts["hours"] or "0", parts.get("noon")),
        minutes=int(parts["minutes"] or 0),
        seconds=float(parts["seconds"] or 0),
    )
    amount = (int(parts["days"] or 0) * 86_400 * 10**6) + (
        (-clock if parts.get("minus") else clock) // _MICROSECOND
    )
    # 59:30 may be hours and minutes, or minutes and seconds. That matters only beside 1:02:03.
    colons = text.count(":")
    return None if colons == 2 else amount / 10**6, None if colons == 1 else amount / 10**6


def readings(kind: TimeKind, text: str, date_format: str | None = None) -> Readings:
    """What a text may mean. Beside a `date_format`, only what has one meaning is read.  [DATA-6]"""
    if kind == "duration":
        return _duration_readings(text)
    if date_format is None:
        return _date_readings(text)
    with suppress(ValueError, re.error):
        return _either_way(seconds(datetime.strptime(text, date_format)))
    first, second = _date_readings(text)
    return (first, second) if first == second else _UNREADABLE


def written_as(date_format: str, numbers: Iterable[float]) -> dict[float, str]:
    """Each number as a date, if all are such. It may have lost one leading zero."""
    width, texts = len(_EPOCH.strftime(date_format)), {}
    for number in numbers:
        if number == number and number not in texts:
            text = texts[number] = repr(number).removesuffix(".0").zfill(width)
            with suppress(ValueError, re.error):
                is_date = datetime.strptime(text, date_format).strftime(date_format) == text
                if is_date and not text.startswith("00"):
                    continue
            return {}
    return texts


def day_first_format(text: str) -> str:
    """The `strptime` format of a date that begins with its day, as an example for a message."""
    year = "%Y" if re.search(r"\d{4}", text) else "%y"
    fields = iter(["%d", "%m", year, "%H", "%M", "%S"])
    is_numeric = kind_of(text) == "date" and not re.search(r"[^\W\dT]|^\d{4}", text)
    return re.sub(r"\d+", lambda _: next(fields, "%f"), text) if is_numeric else "%d/%m/%Y"
