"""What people wrote or stored with an earlier release still runs, opens and repeats."""

import runpy
import shutil
from pathlib import Path

import pytest
import xarray as xr
from helpers import DATA

import pipeline


def test_a_copy_of_its_example_runs_unchanged():
    example = runpy.run_path(str(DATA / "first_release" / "missed_diagonal.py"))
    mean, error = example["with_the_slip"](1, True, "random", 40_000)
    assert mean == pytest.approx(42.261, abs=5 * error)
    assert error < 0.06
    (odds,) = example["exact_odds"](example["game_of"](True, "cyclic"), [1])
    assert odds.mean == pytest.approx(42.376580)


@pytest.mark.slow
def test_a_run_with_stages_and_tickets_repeats_from_its_checkpoints_and_joins(cli):
    shutil.copytree(DATA / "second_release", "stored")
    assert cli("-cd", "stored", "output=again", "checkpoints=stored/checkpoints")[0] == 0
    assert "played 0 games" in Path("again/run.log").read_text()
    stored = xr.load_dataset("stored/results.nc")
    fresh = pipeline.sweep(config="stored", checkpoints=None)
    for found in (xr.load_dataset("again/results.nc"), fresh, pipeline.combine(["stored", fresh])):
        xr.testing.assert_allclose(stored, found[list(stored.data_vars)])
    old, new = (Path(run, "summary.csv").read_text().split("\n")[0] for run in ("stored", "again"))
    assert new.startswith(old)
    assert cli("report", "stored")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize("verb", ["sweep", "pay", "night"])
def test_a_nested_sweep_a_pay_table_and_a_night_repeat_and_are_drawn(cli, verb):
    shutil.copytree(DATA / "third_release" / verb, "stored")
    first = "checkpoints=stored/checkpoints" if verb == "sweep" else verb
    assert cli(first, "-cd", "stored", "output=again")[0] == 0
    if verb == "sweep":
        assert "reused 4,000 from checkpoints" in Path("again/run.log").read_text()
    stored, again = (xr.load_dataset(f"{run}/results.nc") for run in ("stored", "again"))
    xr.testing.assert_allclose(stored, again[list(stored.data_vars)])
    old, new = (Path(run, "summary.csv").read_text().split("\n")[0] for run in ("stored", "again"))
    assert new.startswith(old)
    assert cli("report", "stored")[0] == 0
