"""A file as lines of text, if it is within the limits."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

from exactree.capacity import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_ROWS, require_at_most
from exactree.errors import CapacityError, DataError, OptionError
from exactree.readers.settings import Listener

File = str | os.PathLike[str] | IO[bytes]

_BLOCK = 2**20
_SPARE_LINES = 200_000  # for a header, comments and empty lines
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb2312": "GBK", "cp1252": "Windows-1252"}
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or a zip archive; save the table as CSV",
    b"\xd0\xcf\x11\xe0": "a spreadsheet; save the table as CSV",
    b"\x1f\x8b": "compressed; unpack it first",
    b"PAR1\x15": "a Parquet file; save the table as CSV",
}


@dataclass(frozen=True)
class Text:
    lines: Iterator[str]
    line_count: int


def _rereadable(file: File, stack: ExitStack) -> IO[bytes]:
    """The file itself or, for a stream or a pipe, a copy on disk."""
    if isinstance(file, str | os.PathLike):
        file = stack.enter_context(open(file, "rb"))  # noqa: SIM115
        if file.seekable():
            require_at_most(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES, "bytes")
            return file
    elif isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise DataError(f"expected a path or a binary stream, not {type(file).__name__}")
    from tempfile import TemporaryFile

    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    for block in iter(partial(file.read, _BLOCK), b""):
        copy.write(block)
        require_at_most(copy.tell(), MAX_FILE_BYTES, "bytes")
    copy.seek(0)
    return copy


def _count_lines(file: IO[bytes]) -> int:
    """A pass over the raw bytes, so that a file past a limit is refused unparsed.  [DATA-5]"""
    count = unbroken = 0
    for block in iter(partial(file.read, _BLOCK), b""):
        breaks = block.count(b"\n") or block.count(b"\r")
        count, unbroken = count + breaks, 0 if breaks else unbroken + len(block)
        if unbroken > MAX_LINE_BYTES:
            raise CapacityError(f"a line is past the limit of {MAX_LINE_BYTES:,} bytes")
        if count > MAX_ROWS + _SPARE_LINES:
            raise CapacityError(f"the file is past the limit of {MAX_ROWS:,} rows")
    file.seek(0)
    return count


def _sample(file: IO[bytes]) -> bytes:
    """The first lines. They end on an even byte, so as not to split a character of UTF-16."""
    sample = b"".join(file.readlines(_BLOCK))
    file.seek(0)
    for signature, kind in _NOT_TEXT.items():
        if sample.startswith(signature):
            raise DataError(f"the file is {kind}")
    return sample[: len(sample) & ~1] if sample.endswith(b"\n") else sample


def _likeliest_encoding(sample: bytes, listener: Listener) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        sample, cp_isolation=[*_ENCODINGS], threshold=1, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    name = _ENCODINGS.get(match.encoding, "UTF-8") if match else "UTF-8"
    listener.assumed(f"encoding: {name}")
    return name


def _lines(stream: io.TextIOWrapper, listener: Listener) -> Iterator[str]:
    try:
        yield stream.readline().removeprefix("\ufeff")
        yield from stream
    except UnicodeError:
        raise DataError(
            f"the file is not {stream.encoding} text; name its encoding, as in "
            f"{listener.option('encoding', 'gbk')} or {listener.option('encoding', 'cp1252')}"
        ) from None


@contextmanager
def opened(file: File, encoding: str | None, listener: Listener) -> Iterator[Text]:
    with ExitStack() as stack:
        source = _rereadable(file, stack)
        line_count = _count_lines(source)
        sample = _sample(source)
        try:
            stream = io.TextIOWrapper(source, encoding or _likeliest_encoding(sample, listener))
        except LookupError:
            raise OptionError(f"unknown encoding {encoding!r}") from None
        yield Text(_lines(stack.enter_context(stream), listener), line_count)
