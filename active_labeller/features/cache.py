"""Arrays that are slow to compute, kept on disk. A file that is missing or damaged costs only time."""

import hashlib
import io
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.atomic_files import save
from alcore.errors import InputError

Arrays = dict[str, np.ndarray]
# Changes whenever a release computes something else from the same inputs.
_RECIPE = 1
MAX_BYTES = 4 * 2**30


def key_of(*inputs: object) -> str:
    digest = hashlib.sha256()
    for one in (_RECIPE, *inputs):
        if isinstance(one, pa.Array):
            digest.update(np.asarray(pc.binary_length(one), np.int64).data)
            whole = pa.LargeListArray.from_arrays([0, len(one)], one.cast(pa.large_string()))
            digest.update(pc.binary_join(whole, pa.scalar("", pa.large_string()))[0].as_buffer())
        elif isinstance(one, np.ndarray):
            digest.update(f"{one.shape}".encode())
            digest.update(np.ascontiguousarray(one).data)
        else:
            digest.update(f"{one!r}\n".encode(errors="backslashreplace"))
    return digest.hexdigest()[:32]


def cached(folder: Path | None, key: str | Callable[[], str], compute: Callable[[], Arrays]) -> Arrays:
    """If `key` is a function, it is called again after computing, since a model downloaded meanwhile changes it."""
    if folder is None:
        return compute()
    if (found := stored(folder, key() if callable(key) else key)) is not None:
        return found
    arrays, buffer = compute(), io.BytesIO()
    name = key() if callable(key) else key
    # Before NumPy 2.2, `savez` takes `allow_pickle` for one more array.
    np.savez(buffer, **arrays)  # type: ignore[arg-type]
    buffer.write(_seal(name, buffer.getbuffer()))
    with suppress(OSError, InputError):
        folder.mkdir(parents=True, exist_ok=True)
        save(buffer.getvalue(), folder / f"{name}.npz")
        _prune(folder)
    return arrays


def stored(folder: Path, key: str) -> Arrays | None:
    path = folder / f"{key}.npz"
    with suppress(OSError):
        saved = path.read_bytes()
        if saved[-4:] == _seal(key, memoryview(saved)[:-4]):
            with suppress(OSError):
                os.utime(path)
            return dict(np.load(io.BytesIO(saved), allow_pickle=False))
    return None


def remember(folder: Path, key: str, text: str) -> None:
    """Keeps a short text beside the arrays."""
    if recall(folder, key) != text:
        with suppress(OSError, InputError):
            save(text.encode(), folder / f"{key}.txt")


def recall(folder: Path, key: str) -> str:
    with suppress(OSError):
        return (folder / f"{key}.txt").read_text("utf-8", "replace")
    return ""


def _seal(key: str, content: memoryview) -> bytes:
    """A checksum for the end of a file. It reveals one that is damaged, or was made from other inputs."""
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(4)


def _prune(folder: Path) -> None:
    """Deletes the least recently used files if the cache is too large."""
    files = sorted(((path.stat(), path) for path in folder.glob("*.np[yz]")), key=lambda pair: -pair[0].st_mtime)
    total = 0
    for status, path in files:
        if (total := total + status.st_size) > MAX_BYTES:
            path.unlink()
