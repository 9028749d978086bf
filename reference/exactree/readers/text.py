"""A file as bytes and as lines of text, if it is within the limits."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO

from exactree.capacity import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_ROWS, require_at_most
from exactree.data.listener import Listener
from exactree.errors import CapacityError, DataError, OptionError

File = str | os.PathLike[str] | IO[bytes]

_BLOCK = 2**20
_HEAD_BYTES = 200_000  # all that chardet examines
_SPARE_LINES = 200_000  # for a header, comments and empty lines
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "GBK",
    "cp1252": "Windows-1252",
}


def signature(file: IO[bytes]) -> bytes:
    """The first bytes, which tell a binary format whatever the file's name."""
    first = file.read(8)
    file.seek(0)
    return first


def _copied(stream: IO[bytes] | io.BufferedIOBase, stack: ExitStack) -> IO[bytes]:
    from tempfile import TemporaryFile

    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    for block in iter(partial(stream.read, _BLOCK), b""):
        copy.write(block)
        require_at_most(copy.tell(), MAX_FILE_BYTES, "bytes")
    copy.seek(0)
    return copy


def _rereadable(file: File, stack: ExitStack) -> IO[bytes]:
    """The file itself or, for a stream or a pipe, a copy on disk."""
    if isinstance(file, str | os.PathLike):
        file = stack.enter_context(open(file, "rb"))  # noqa: SIM115
        if file.seekable():
            require_at_most(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES, "bytes")
            return file
    elif isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise DataError(f"expected a path or a binary stream, not {type(file).__name__}")
    return _copied(file, stack)


@contextmanager
def unpacked(file: File) -> Iterator[IO[bytes]]:
    """A file's bytes, which can be read twice."""
    with ExitStack() as stack:
        source = _rereadable(file, stack)
        if signature(source).startswith(b"\x1f\x8b"):
            import gzip
            import zlib

            try:
                source = _copied(gzip.GzipFile(fileobj=source, mode="rb"), stack)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise DataError(f"the compressed file is damaged: {error}") from None
        yield source


def line_count(file: IO[bytes]) -> int:
    """This pass over the raw bytes lets a file past a limit be refused unparsed.  [DATA-5]"""
    count, unbroken = 0, 0
    for block in iter(partial(file.read, _BLOCK), b""):
        breaks = block.count(b"\n") or block.count(b"\r")
        count, unbroken = count + breaks, 0 if breaks else unbroken + len(block)
        if unbroken > MAX_LINE_BYTES:
            raise CapacityError(f"a line is past the limit of {MAX_LINE_BYTES:,} bytes")
        if count > MAX_ROWS + _SPARE_LINES:
            raise CapacityError(f"the file is past the limit of {MAX_ROWS:,} rows")
    file.seek(0)
    return count


def _encoding(file: IO[bytes], listener: Listener) -> str:
    """chardet's answer for the start of the file. What is only ASCII there is UTF-8."""
    from chardet import detect

    head = file.read(_HEAD_BYTES)
    file.seek(0)
    known = ["ascii", *_ENCODINGS]
    guess = detect(head, include_encodings=known, no_match_encoding="utf-8", compat_names=False)
    if (found := guess["encoding"]) not in _ENCODINGS:
        return "utf-8"
    if found.startswith("utf"):
        listener.assumed(f"encoding: {_ENCODINGS[found]}")
    else:
        words = dict.fromkeys(re.findall(r"\w{0,20}[^\0-\x7f]+\w*", head.decode(found, "replace")))
        listener.warn(
            f"encoding: {_ENCODINGS[found]}, which reads {' '.join(words)[:40]!r}; "
            f"if that is wrong, see {listener.option('encoding', 'NAME')}"
        )
    return found


def _lines(stream: io.TextIOWrapper, listener: Listener) -> Iterator[str]:
    try:
        yield stream.readline().removeprefix("\ufeff")
        yield from stream
    except UnicodeError:
        raise DataError(
            f"the file is not {_ENCODINGS.get(stream.encoding, stream.encoding)} text; name its "
            f"encoding, as in {listener.option('encoding', 'gbk')} or "
            + listener.option("encoding", "cp1252")
        ) from None


@contextmanager
def decoded(source: IO[bytes], encoding: str | None, listener: Listener) -> Iterator[Iterator[str]]:
    try:
        stream = io.TextIOWrapper(source, encoding or _encoding(source, listener))
    except LookupError:
        raise OptionError(f"unknown encoding {encoding!r}") from None
    with stream:
        yield _lines(stream, listener)
