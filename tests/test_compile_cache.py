"""Numba's disk cache is a convenience, and must never be the reason that a run fails."""

import importlib.util
from pathlib import Path

import numba

from pipeline.engines.simulation import jit


def double(number):
    """Compile and call a small entry function afresh, as a new process would."""
    if not Path("small.py").exists():
        Path("small.py").write_text("def double(number):\n    return 2 * number\n")
    spec = importlib.util.spec_from_file_location("small", Path("small.py").resolve())
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return jit.entry(module.double)(number)


def test_a_damaged_cache_is_rebuilt():
    assert double(2) == 4
    (index,) = Path().rglob("*.nbi")
    index.write_bytes(b"damaged")
    assert double(3) == 6
    assert index.stat().st_size > 100


def test_an_edit_anywhere_in_the_engines_misses_the_cache(monkeypatch):
    double(1)
    monkeypatch.setattr(jit, "source_digest", lambda: "edited")
    double(1)
    assert len(list(Path().rglob("*.nbi"))) == 2


def test_it_compiles_with_nowhere_to_keep_a_cache(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert double(4) == 8
    assert not list(Path().rglob("*.nbi"))
