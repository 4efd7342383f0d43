"""Which kernel a run takes, and what a dry run says of compiling."""

import pytest

from pipeline.config.assemble import make_plan
from pipeline.engines.simulation import numba_kernel
from pipeline.engines.simulation.numba_kernel import jit, loops
from pipeline.runner import kernels
from pipeline.runner.effort import SECONDS_TO_COMPILE
from pipeline.runner.forecast import Forecast
from pipeline.runner.preview import preview
from pipeline.runner.work import Work


@pytest.fixture(autouse=True)
def _nothing_is_compiled(monkeypatch):
    monkeypatch.setattr(jit, "source_digest", lambda: "edited")
    for loop in (loops._count_plain, loops._count_stages):
        monkeypatch.setattr(loop, "_compiled", {})
    monkeypatch.setattr(numba_kernel, "count", lambda *_: pytest.fail("it would compile"))


def chosen(keys, is_here=True):
    """Each team's kernel, and how many forms must be compiled."""
    work = Work(make_plan(keys.split()))
    seconds = work.choose_kernels(threads=2, is_here=is_here)
    return [team.kernel for team in work.teams], seconds / SECONDS_TO_COMPILE


@pytest.mark.parametrize(
    ("keys", "expected", "forms"),
    [
        ("cards=1,5 pattern=line,x calling=random,wild_digit kernel=numba", ["numba"] * 4, 1),
        ("cards=5 prizes=1,2,3 games=10 kernel=numba", ["numba"] * 3, 2),
        ("cards=5 games=1e11 kernel=numpy", ["numpy"], 0),
        ("cards=5 games=0", [], 0),
        ("cards=60 games=1e6", ["numpy"], 0),
        ("cards=60 games=1e8", ["auto"], 1),
        ("cards=60 games=1e8,10 prizes=1,2 zip=games,prizes", ["auto", "numpy"], 1),
    ],
)
def test_a_form_is_compiled_only_if_that_finishes_sooner(keys, expected, forms):
    assert chosen(keys) == (expected, forms)


def test_a_compiled_kernel_is_taken_unless_loading_it_would_take_longer(monkeypatch):
    monkeypatch.setattr(kernels, "form_to_compile", lambda *_: "")
    assert chosen("cards=60 games=1e6") == (["auto"], 0)
    assert chosen("cards=60 games=1e4") == (["numpy"], 0)
    assert chosen("cards=60 games=1e6", is_here=False) == (["numpy"], 0)
    assert chosen("cards=60 games=1e8", is_here=False) == (["auto"], 0)


@pytest.mark.parametrize(("games", "compiles"), [("1e4", False), ("1e11", True)])
def test_a_dry_run_compiles_nothing_and_says_what_is_to_come(games, compiles):
    text = preview(make_plan(["cards=5", f"games={games}", "exact=false"]))
    assert ("compiling the Numba kernel" in text) == compiles


SMALL_JOB = """
import sys, pipeline
found = pipeline.sweep(cards=60, games=1e4, variant="uk90", prizes=2, report=False)
assert found.kernel == "numpy" and "numba" not in sys.modules
"""


@pytest.mark.slow
def test_a_small_job_never_imports_numba(processes):
    assert processes.python("-c", SMALL_JOB).finish() == 0


def test_progress_goes_on_when_the_forecast_grows():
    forecast, fractions = Forecast(), []
    for effort_left in (9, 1, 500, 499, 0):
        forecast.games.note(effort=1, seconds=1)
        forecast.games.effort_left = effort_left
        fractions.append(forecast.fraction_done(threads=1, tasks_left=0))
    assert fractions[:2] == pytest.approx([0.1, 0.55])
    assert sorted(set(fractions)) == fractions
    assert fractions[-1] == 1


def test_tasks_are_shorter_near_the_end_if_some_workers_lack_numba():
    def games_in_a_task(has_slow_workers):
        work = Work(make_plan(["cards=60", "games=5e7", "exact=false"]))
        work.choose_kernels(threads=2, is_here=False)
        work.has_slow_workers = has_slow_workers
        task, _ = work.take_games(threads=2)
        return task.stop

    assert games_in_a_task(True) < games_in_a_task(False) / 4
