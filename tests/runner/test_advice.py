"""What a dry run says of compiling, and how it does without the compiled kernel."""

import pytest

from pipeline.config.assemble import make_plan
from pipeline.engines import tasks
from pipeline.engines.simulation import numba_kernel
from pipeline.engines.simulation.numba_kernel import jit, loops
from pipeline.runner.advice import seconds_to_compile
from pipeline.runner.effort import SECONDS_TO_COMPILE
from pipeline.runner.preview import preview
from pipeline.runner.work import Work


@pytest.fixture(autouse=True)
def _nothing_is_compiled(monkeypatch):
    monkeypatch.setattr(jit, "source_digest", lambda: "edited")
    for loop in (loops._play_plain, loops._play_stages):
        monkeypatch.setattr(loop, "_compiled", {})
    monkeypatch.setattr(numba_kernel, "play", lambda *_: pytest.fail("it would compile"))


@pytest.mark.parametrize(
    ("keys", "forms"),
    [
        ("cards=1,5 pattern=line,x calling=random,cyclic", 1),
        ("cards=5 prizes=1,2,3 calling=random,wild_digit", 4),
        ("cards=1,5 nested=false,true", 2),
        ("cards=5 kernel=numpy", 0),
        ("cards=5 games=0", 0),
    ],
)
def test_each_form_of_the_kernel_is_counted_once(keys, forms):
    work = Work(make_plan(keys.split()), "numpy" if "numpy" in keys else "numba")
    assert seconds_to_compile(work) == forms * SECONDS_TO_COMPILE


@pytest.mark.parametrize(("games", "numpy_is_sooner"), [("1e4", True), ("1e11", False)])
def test_a_dry_run_tries_numpy_instead_and_says_what_is_to_come(
    monkeypatch, games, numpy_is_sooner
):
    kernels = set()

    def simulate(*arguments, real=tasks.simulate):
        kernels.add(arguments[-1])
        return real(*arguments)

    monkeypatch.setattr(tasks, "simulate", simulate)
    text = preview(make_plan(["cards=5", f"games={games}", "exact=false"]))
    assert kernels == {"numpy"}
    assert "Before that comes compiling the Numba kernel" in text
    assert ("kernel=numpy would finish sooner" in text) == numpy_is_sooner
