"""What people stored with an earlier release opens whole, and its games still count."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from helpers import DATA, Z_LIMIT

import pipeline
from pipeline.config.choices.sets import records_in
from pipeline.results.netcdf import load_results

SWEEPS = ["format_1", "second_release", "third_release/sweep"]
TABLES = ["third_release/pay", "third_release/night"]


def stored_run(name):
    """Copy it to the folder `stored`, and return its results as plain xarray reads them."""
    shutil.copytree(DATA / name, "stored")
    return xr.load_dataset("stored/results.nc")


def assert_holds(found, stored, names=None):
    """`found` has every label of `stored`, and the same values of its variables, or of those."""
    for name in [*stored.coords, *(stored.data_vars if names is None else names)]:
        xr.testing.assert_allclose(found.variables[name], stored.variables[name])


def repeat(cli, name, *keys):
    verb = [Path(name).name] if name in TABLES else []
    assert cli(*verb, "-cd", "stored", "output=again", *keys)[0] == 0
    return xr.load_dataset("again/results.nc")


class TestOpensWhole:
    @pytest.mark.parametrize("name", SWEEPS + TABLES)
    def test_its_results_and_its_table_are_all_there(self, name):
        stored = stored_run(name)
        opened = load_results(Path("stored/results.nc"))
        assert_holds(opened, stored)
        assert opened.stream_version == 1
        if name in SWEEPS:
            frame, summary = pipeline.to_frame("stored"), pd.read_csv("stored/summary.csv")
            figures = summary.select_dtypes("number")
            assert set(frame) >= set(summary)
            pd.testing.assert_frame_equal(frame[list(figures)], figures, check_dtype=False)

    @pytest.mark.parametrize(
        ("name", "labels"),
        list(zip(SWEEPS, [(1, 0, False), (1, 1, False), (1, 0, True)], strict=True)),
    )
    def test_a_sweep_gains_its_labels_and_joins_under_its_own_stream(self, name, labels):
        stored, joined = stored_run(name), pipeline.combine(["stored"])
        assert_holds(joined, stored)
        assert (joined.prizes, joined.my_cards, joined.nested) == labels
        assert joined.stream_version == 1

    @pytest.mark.parametrize(
        "name", [SWEEPS[0], *(pytest.param(each, marks=pytest.mark.slow) for each in SWEEPS[1:])]
    )
    def test_a_sweep_repeats_from_its_checkpoints(self, cli, name):
        stored = stored_run(name)
        again = repeat(cli, name, "checkpoints=stored/checkpoints")
        games = stored.games_played.sel(stage=1) if "stage" in stored.dims else stored.games_played
        assert f"reused {games.sum().item():,} from" in Path("again/run.log").read_text()
        counts = [each for each in stored.data_vars if each.endswith(("histogram", "_calls"))]
        assert_holds(again, stored, counts)
        assert (again.earlier_games == again.games_played).all()

    @pytest.mark.slow
    @pytest.mark.parametrize("name", SWEEPS + TABLES)
    def test_its_report_is_drawn(self, cli, name):
        stored_run(name)
        assert cli("report", "stored")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", SWEEPS + TABLES)
def test_its_config_gives_the_same_labels_and_exact_figures_afresh(cli, name):
    """The games are others, of today's stream, and agree within their errors."""
    stored = stored_run(name)
    again = repeat(cli, name, "checkpoints=null")
    assert_holds(again, stored, [each for each in stored.data_vars if each.startswith("exact_")])
    assert again.stream_version == 2
    figure = {"pay": "return_to_player", "night": "mean_profit"}.get(Path(name).name, "mean_calls")
    error = f"stderr_{figure.removeprefix('mean_').removesuffix('_to_player')}"
    allowed = Z_LIMIT * np.hypot(again[error], stored[error]) + 1e-9
    assert not (abs(again[figure] - stored[figure]) > allowed).any()


def test_a_longer_run_counts_the_stored_games_first_and_says_so(sweep):
    stored = stored_run("third_release/sweep")
    keys = {"config": "stored", "within": []}
    longer = sweep(**keys, games=2500, checkpoints="stored/checkpoints")
    new = sweep(**keys, games=500, checkpoints=None)
    assert (longer.earlier_games == 2000).all()
    assert np.array_equal(longer.histogram, stored.histogram.values + new.histogram.values)
    assert (list(longer.stream_version), new.stream_version) == ([1, 2], 2)

    joined = pipeline.combine(["stored", longer, new])
    assert np.array_equal(joined.histogram, longer.histogram)
    assert (joined.earlier_games == 2000).all()
    pooled = pipeline.combine(["stored", sweep(**keys, games=500, seed=1)], pool_seeds=True)
    assert (pooled.earlier_games == 2000).all()
    assert (pooled.games_played == 2500).all()
    assert list(pooled.stream_version) == [1, 2]


class TestTheFormatsOfStream2:
    """A sweep with its checkpoints, and a season's books with a record of format 2."""

    def test_a_sweep_repeats_from_its_checkpoints(self, cli):
        stored = stored_run("fourth_release/sweep")
        again = repeat(cli, "sweep", "checkpoints=stored/checkpoints")
        assert "reused 600 from" in Path("again/run.log").read_text()
        assert_holds(again, stored)
        assert_holds(pipeline.combine(["stored"]), stored)

    def test_the_record_of_books_has_their_rules_and_their_prizes(self):
        first, second = records_in(DATA / "fourth_release/night")
        assert (first.rules["calling"], first.book_size, first.game.price) == ("wild_digit", 1, 6)
        assert first.game.prizes.paid(0, 20).of(100) == 12
        assert (second.rules["variant"]["name"], second.strip_size) == ("uk90", 6)
        paid = [second.game.prizes.paid(1, call) for call in (45, 46, 51)]
        assert [each.words or each.value for each in paid] == [500, 200, "Hamper"]

    @pytest.mark.slow
    def test_a_season_and_its_books_repeat(self, cli):
        stored = stored_run("fourth_release/night")
        assert cli("report", "stored")[0] == cli("night", "-cd", "stored", "output=again")[0] == 0
        assert_holds(xr.load_dataset("again/results.nc"), stored, ["mean_takings", "game_prize"])
        assert records_in(Path("again")) == records_in(Path("stored"))
