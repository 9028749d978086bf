import os

import pytest

from exactree.saving import write_atomically


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "tree.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*tree\.json"):
        write_atomically(path, "new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    path, link = tmp_path / "tree.json", tmp_path / "latest.json"
    path.touch(0o600)
    link.symlink_to(path)
    write_atomically(link, "是")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("是".encode(), 0o600)


def test_a_failure_names_the_place_that_is_no_plain_file(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("exactree.saving.open", full, raising=False)
    with pytest.raises(OSError, match="No space") as caught:
        write_atomically(tmp_path, "new")
    assert caught.value.filename == str(tmp_path)
