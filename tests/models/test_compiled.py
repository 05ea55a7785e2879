"""Numba's cache heals itself."""

import errno
import importlib.util
import os
import sys

import pytest
from numba.core import caching

SOURCE = """
from alcore.models.compiled import compiled

@compiled()
def double(number):
    return 2 * number
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Imports a compiled function afresh, as a new process would."""
    monkeypatch.setattr(caching.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "sums.py").write_text(SOURCE)

    def load():
        spec = importlib.util.spec_from_file_location("sums", tmp_path / "sums.py")
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        monkeypatch.setitem(sys.modules, "sums", module)
        return module.double

    return load


DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "altered": lambda data: data[:300] + bytes([data[300] ^ 1]) + data[301:],
}


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("way", DAMAGE)
def test_a_damaged_file_is_compiled_again_once(start, tmp_path, ending, way):
    assert start()(21) == 42
    [file] = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(DAMAGE[way](file.read_bytes()))
    healing, healed = start(), start()
    assert (healing(21), len(healing.stats.cache_hits)) == (42, 0)
    assert (healed(21), len(healed.stats.cache_hits)) == (42, 1)


def test_code_for_other_types_is_never_run(start, tmp_path):
    double = start()
    assert (double(21), double(0.25)) == (42, 0.5)
    whole, fractional = sorted(tmp_path.rglob("*.nbc"))
    fractional.write_bytes(whole.read_bytes())
    assert start()(0.25) == 0.5


def test_a_full_disk_costs_only_time(start, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    double = start()
    monkeypatch.setattr(os, "replace", full)
    assert double(21) == 42
