"""Compiles functions with Numba, and adds checksums to its cache so that damaged files are rebuilt.

Numba does not check its cache: an empty file makes every call fail, and an altered one can crash the process.
"""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(fastmath: bool = False) -> Callable[[Function], Any]:
    def decorate(function: Function) -> Any:
        dispatcher = njit(nogil=True, fastmath=fastmath)(function)
        # If the cache cannot be written, or Numba's internals have changed, each process compiles without a cache.
        with suppress(RuntimeError, AttributeError, TypeError):
            cache = FunctionCache(function)
            name, stamp = cache._impl.filename_base, cache._impl.locator.get_source_stamp()
            cache._cache_file = _CheckedFiles(cache.cache_path, name, stamp)
            dispatcher._cache = cache
        return dispatcher

    return decorate


class _CheckedFiles(IndexDataCacheFile):
    """Each file ends in a checksum. One that does not match counts as absent, and so is written again."""

    def save(self, key: object, data: object) -> None:
        with suppress(OSError):  # With a full disk, the function is simply compiled again next time.
            super().save(key, (key, data))

    def load(self, key: object) -> object:
        # A rebuilt index reuses old file names, so check that the file holds code for these argument types.
        saved_key, data = super().load(key) or (None, None)
        return data if saved_key == key else None

    def _load_index(self) -> dict:
        return super()._load_index() if _intact(self._index_path) else {}

    def _load_data(self, name: str) -> object:
        return super()._load_data(name) if _intact(self._data_path(name)) else None

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        yield (content := io.BytesIO())
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + _checksum(content.getvalue()))


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content, 1).to_bytes(4)


def _intact(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return _checksum(content[:-4]) == content[-4:]
