"""Weka's ARFF: declared kinds and orders, sparse rows and the weights of rows."""

import re
from collections.abc import Iterator

from exactree.capacity import MAX_COLUMNS, require_at_most
from exactree.data import Attribute, Kind
from exactree.errors import DataError
from exactree.readers.raw_table import RawTable

Lines = Iterator[tuple[int, str]]

# Commas are white space, and a comment runs to the end of the line.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}'"]|[^\s,{}%]+""")
_SPECIAL = re.compile(r"""['"{}%?]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["numeric", "real", "integer"], "numeric"),
    "string": "nominal",
    "date": "date",
}
_ISO_DATE = "yyyy-MM-dd'T'HH:mm:ss"
# The fields of Java's SimpleDateFormat, as those of strptime.
_DATE_FIELDS = {
    "yy": "%y", "y+": "%Y", "MM?": "%m", "MMM": "%b", "M+": "%B", "d+": "%d", "D+": "%j",
    "E{1,3}": "%a", "E+": "%A", "H+": "%H", "h+": "%I", "a+": "%p", "m+": "%M", "s+": "%S",
    "SSS": "%f", "Z+|X+": "%z",
}  # fmt: skip


def begins_arff(line: str) -> bool:
    return line.lstrip().lower().startswith(("@relation", "@attribute"))


def _tokens(line: int, text: str) -> list[str]:
    """The words of a line, with their quotes still on."""
    tokens = [token for token in _TOKEN.findall(text) if token[0] != "%"]
    if "'" in tokens or '"' in tokens:
        raise DataError(f"line {line}: a quote is never closed")
    return tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _cell(token: str) -> str:
    return "" if token == "?" else _unquoted(token)


def _attribute(line: int, tokens: list[str]) -> Attribute:
    match tokens:
        case [name, "{", *values, "}"] if values and not {"{", "}"}.intersection(values):
            return Attribute(_unquoted(name), "nominal", tuple(map(_unquoted, values)))
        case [name, kind, *_] if kind.lower() in _KINDS:
            return Attribute(_unquoted(name), _KINDS[kind.lower()])
    raise DataError(
        f"line {line}: expected a name, then numeric, string, date or a list of values in braces"
    )


def _date_format(line: int, pattern: str) -> str:
    def translated(part: re.Match[str]) -> str:
        if part[1] is None:
            return part[0].strip("'").replace("%", "%%") or "'"
        for field, directive in _DATE_FIELDS.items():
            if re.fullmatch(field, part[0]):
                return directive
        raise DataError(f"line {line}: {part[0]!r} in the date format {pattern!r:.60} is not read")

    return re.sub(r"([A-Za-z])\1*|'[^']*'|%", translated, pattern)


def _header(lines: Lines) -> RawTable:
    raw = RawTable([], decimal=".", missing=frozenset([""]))
    for line, text in lines:
        if text.lstrip().lower().startswith("@relation") or not (tokens := _tokens(line, text)):
            continue
        if tokens[0].lower() == "@data" and raw.names and len(tokens) == 1:
            return raw
        if tokens[0].lower() != "@attribute":
            raise DataError(f"line {line}: expected @attribute, not {text.strip()!r:.60}")
        j, attribute = len(raw.names), _attribute(line, tokens[1:])
        raw.names.append(attribute.name)
        raw.declared[j] = attribute
        if attribute.kind == "date":
            pattern = " ".join(map(_unquoted, tokens[3:])) or _ISO_DATE
            raw.date_formats[j] = _date_format(line, pattern)
        require_at_most(len(raw.names), MAX_COLUMNS, "columns")
    raise DataError("there is no @data line")


def _sparse(line: int, tokens: list[str], zeros: list[str]) -> list[str]:
    """A row from `{index value, ...}`. What it omits is 0 or the first value, and not missing."""
    cells, indices, last = zeros.copy(), tokens[1:-1:2], -1
    if tokens[-1] != "}" or len(tokens) % 2:
        raise DataError(f"line {line}: a sparse row is {{index value, index value, ...}}")
    for index, token in zip(indices, tokens[2:-1:2], strict=True):
        if not (index.isdecimal() and len(index) < 9 and last < int(index) < len(cells)):
            raise DataError(f"line {line}: indices must rise from 0 to at most {len(cells) - 1}")
        cells[last := int(index)] = _cell(token)
    return cells


def _rows(lines: Lines, raw: RawTable) -> Iterator[list[str]]:
    zero = {"numeric": "0", "date": "1970-01-01"}
    zeros = [str(a.values[0]) if a.values else zero.get(a.kind, "") for a in raw.declared.values()]
    for line, text in lines:
        if not _SPECIAL.search(text):
            tokens = cells = text.replace(",", " ").split()
        else:
            tokens = _tokens(line, text)
            if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                raw.weights[line], tokens = _unquoted(tokens[-2]), tokens[:-3]
            cells = _sparse(line, tokens, zeros) if tokens[:1] == ["{"] else [*map(_cell, tokens)]
        if not tokens:
            continue
        if len(cells) != len(zeros):
            raise DataError(
                f"line {line} has {len(cells)} values for {len(zeros)} attributes; in ARFF a "
                "missing value is ?, and a value with a space needs quotes"
            )
        raw.lines.append(line)
        yield cells


def read_arff(lines: Iterator[str]) -> RawTable:
    numbered = enumerate(lines, 1)
    raw = _header(numbered)
    raw.rows = _rows(numbered, raw)
    return raw
