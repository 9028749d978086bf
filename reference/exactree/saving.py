"""Writing a file so that a failure leaves the old one whole."""

import contextlib
import os
import stat


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Put `content` at `path`, all of it or none. Text is written as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or pipe cannot be replaced
            with open(path, "wb") as file:
                file.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(path: str, data: bytes) -> None:
    draft = os.path.join(os.path.dirname(path), f".exactree-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(path):  # a private file stays private
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)
