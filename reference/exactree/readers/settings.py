"""What a caller says about a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from exactree.checks import choice, whole
from exactree.data import Label
from exactree.data.ingest import Column, listed
from exactree.errors import OptionError

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}


@dataclass(frozen=True)
class Settings:
    """The keywords of `read_table`. Whatever is left out is inferred."""

    target: Column | None = None
    weights: Column | None = None
    ignore: Column | Iterable[Column] = ()
    nominal: Column | Iterable[Column] = ()
    numeric: Column | Iterable[Column] = ()
    ordinal: Mapping[Column, Sequence[Label]] = field(default_factory=dict)
    missing: str | Iterable[str] = ()
    keep_na: bool = False
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    no_header: bool = False
    date_format: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal is not None:
            choice([".", ","])("decimal", self.decimal)
        if self.header_line is not None:
            whole(1)("header_line", self.header_line)
            if self.no_header:
                raise OptionError("a file with no header has no header line")
        if (mark := self.delimiter) is not None and (len(mark) != 1 or mark in '"\r\n'):
            names = ", ".join(SEPARATORS)
            raise OptionError(f"separator must be one character or one of {names}, not {mark!r}")

    @property
    def delimiter(self) -> str | None:
        return self.separator and (SEPARATORS | {r"\t": "\t"}).get(self.separator, self.separator)

    @property
    def markers(self) -> frozenset[str]:
        """The caller's own spellings of a missing value."""
        return frozenset(str(marker).strip() for marker in listed(self.missing))
