import errno
import os
import pickle
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from pictolex.errors import PictolexError
from pictolex.storage import digests
from pictolex.storage.arrays import ArrayFormat
from pictolex.storage.files import JsonFormat, atomic_path
from pictolex.storage.tables import TableFormat

WRITERS = {
    "json": (lambda version: JsonFormat("thing", version), {"x": 1}),
    "arrays": (lambda version: ArrayFormat("thing", version), {"x": np.zeros(3)}),
    "table": (
        lambda version: TableFormat("thing", version, pa.schema({"x": pa.int64()})),
        {"x": [1]},
    ),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_from_a_later_release_is_refused_by_name(kind, tmp_path):
    make, content = WRITERS[kind]
    make(2).write(tmp_path / "file", content)

    with pytest.raises(PictolexError, match="pictolex/thing/2; upgrade"):
        make(1).read(tmp_path / "file")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's always-full device")
@pytest.mark.parametrize("kind", WRITERS)
def test_a_full_disk_is_named_and_the_old_file_stays(kind, tmp_path, monkeypatch):
    make, content = WRITERS[kind]
    path, real_open = tmp_path / "file", Path.open
    path.write_text("old")

    def open_on_full_disk(self, *arguments, **options):
        self.touch()
        return real_open(Path("/dev/full"), *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(PictolexError, match="the disk is full"):
        patch.setattr(Path, "open", open_on_full_disk)
        make(1).write(path, content)

    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("file", "old")]


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(OSError, match="broken"), atomic_path(tmp_path / "file") as scratch:
        scratch.write_text("half")
        raise OSError(errno.EIO, "broken")

    assert list(tmp_path.iterdir()) == []


def test_a_pickle_is_never_loaded_as_a_model(tmp_path):
    (tmp_path / "model").write_bytes(pickle.dumps({"x": np.zeros(3)}))

    with pytest.raises(PictolexError, match="damaged"):
        ArrayFormat("thing", 1).read(tmp_path / "model")


def test_a_file_is_hashed_again_only_when_it_changes(tmp_path, monkeypatch):
    folder, hashed, real = tmp_path / "photos", [], digests.hash_file
    (folder / "inner").mkdir(parents=True)
    for name in ("a", "inner/b", ".DS_Store"):
        (folder / name).write_text("1")
    (folder / "inner/circle").symlink_to(folder)
    monkeypatch.setattr(digests, "hash_file", lambda path: hashed.append(path.name) or real(path))
    time.sleep(2 * digests.SETTLED_NS / 1e9)
    first = digests.content_digests(folder, tmp_path)

    before = (folder / "a").stat()
    (folder / "a").write_text("2")
    os.utime(folder / "a", ns=(before.st_atime_ns, before.st_mtime_ns))
    second = digests.content_digests(folder, tmp_path)

    assert sorted(hashed) == ["a", "a", "b"]
    assert first["a"] == first["inner/b"] == second["inner/b"] != second["a"]
    assert list(second) == ["a", "inner/b"]
