"""Numba's disk cache is a convenience, and must never be the reason that a run fails."""

import importlib.util
import json
from pathlib import Path
from textwrap import dedent

import numba
import pytest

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
    assert len(list(Path().rglob("*.nbc"))) == len(list(Path().rglob("*.nbi"))) == 2


def test_it_knows_whether_a_call_would_compile():
    def fresh():
        return jit.entry(load("def first(pair):\n    return pair[0]\n").first)

    first = fresh()
    assert first.form_to_compile((1, 2))
    assert not list(Path().rglob("*.nbc"))
    first((1, 2))
    assert first.form_to_compile((1, 2)) == fresh().form_to_compile((1, 2)) == ""
    assert fresh().form_to_compile((1, None))


@pytest.mark.slow
def test_a_dry_run_never_compiles_and_a_run_says_when_it_does(processes):
    def said(*arguments):
        keys = ["cards=5", "games=10", "exact=false", "checkpoints=null", "kernel=numba"]
        run = processes.run(*keys, *arguments, NUMBA_CACHE_DIR="cache")
        assert run.finish() == 0
        return run.said

    said("--dry-run")
    assert not list(Path("cache").rglob("*.nbc"))
    assert "compiling the Numba kernel" in said()
    assert list(Path("cache").rglob("*.nbc"))
    assert "compiling" not in said()


def test_each_processor_has_an_entry_of_its_own(monkeypatch):
    double(1)
    codegen = type(jit.cpu_target.target_context.codegen())
    monkeypatch.setattr(codegen, "magic_tuple", lambda _: ("another", "processor", ""))
    double(1)
    assert len(list(Path().rglob("*.nbi"))) == 2


def test_numbas_private_option_nrt_still_turns_reference_counts_off():
    """If this fails, Numba has changed `_nrt`; see jit.py. Without it, nothing can be allocated."""
    source = "import numpy\ndef make(size):\n    return numpy.empty(size).size\n"
    assert numba.njit(load(source).make)(3) == 3
    with pytest.raises(Exception, match=r"NRT|empty"):
        jit.entry(load(source).make)(3)


# Each process reads the index before any has written it, and they then write it in one order and
# their machine code in the other. With one index for all forms, that gives each the other's code.
RACE = """
import numba, sys, time
from pathlib import Path
from numba.core.caching import IndexDataCacheFile as Cache
from pipeline.engines.simulation.numba_kernel.jit import entry

def after(mark, step):
    def in_turn(*arguments):
        Path(f"{me}-ready").touch()
        while not Path(mark).exists():
            time.sleep(0.05)
        step(*arguments)
        Path(f"{me}-{step.__name__}").touch()
    return in_turn

@numba.njit
def bonus(extra):
    return 0 if extra is None else extra

@entry
def add(pair):
    return pair[0] + bonus(pair[1])

me = int(sys.argv[1])
if sys.argv[2] == "race":
    Cache._save_index = after(["1-ready", "0-_save_index"][me], Cache._save_index)
    Cache._save_data = after(["1-_save_data", "0-ready"][me], Cache._save_data)
print(add((1, [None, 5][me])), file=sys.stderr)
"""


@pytest.mark.slow
def test_forms_that_are_compiled_at_once_give_the_right_answers_then_and_later(processes):
    Path("race.py").write_text(RACE)
    for when in ("race", "later"):
        both = [processes.python("race.py", me, when, NUMBA_CACHE_DIR="cache") for me in "01"]
        assert [process.finish() for process in both] == [0, 0]
        assert [json.loads(process.said) for process in both] == [1, 6]
    assert len(list(Path("cache").rglob("*.nbi"))) == 2


def test_it_compiles_with_nowhere_to_keep_a_cache(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert double(4) == 8
    assert not list(Path().rglob("*.nbi"))
