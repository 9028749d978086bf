import pytest

import exactree as et


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes, and give the file's path."""

    def save(content, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda content, **settings: et.read_table(saved(content), **settings)
