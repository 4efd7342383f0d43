"""Numba's disk cache is a convenience, and must never be the reason that a run fails."""

import importlib.util
from pathlib import Path
from textwrap import dedent

import numba

from pipeline.engines.simulation.numba_kernel import jit


def load(source):
    """Import a small module afresh, as a new process would."""
    if not Path("small.py").exists():
        Path("small.py").write_text(dedent(source))
    spec = importlib.util.spec_from_file_location("small", Path("small.py").resolve())
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def double(number):
    return jit.entry(load("def double(number):\n    return 2 * number\n").double)(number)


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


def test_a_field_that_may_be_none_is_compiled_and_cached_both_ways():
    source = """
        import numba

        @numba.njit
        def bonus(extra):
            return 0 if extra is None else extra

        def add(pair):
            return pair[0] + bonus(pair[1])
    """
    add = jit.entry(load(source).add)
    assert add((1, None)) == 1
    assert len(list(Path().rglob("*.nbc"))) == 1
    assert (add((1, 5)), add((2, None))) == (6, 2)
    assert len(list(Path().rglob("*.nbc"))) == 2


def test_it_compiles_with_nowhere_to_keep_a_cache(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert double(4) == 8
    assert not list(Path().rglob("*.nbi"))
