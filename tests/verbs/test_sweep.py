"""`pipeline.sweep` and its dataset."""

import errno
import json
import logging
import os
from dataclasses import replace

import numpy as np
import pytest
import xarray as xr
from helpers import DATA, KERNELS, Z_LIMIT, same_counts

import pipeline
from pipeline.engines import tasks

CARDS = DATA / "cards"


def test_the_dataset_keeps_the_contract(sweep, tmp_path):
    found = sweep(cards=[5, 1], pattern=["x", "line"], calling=["random", "column_b"], games=20_000)
    assert found.status.dims == ("cards", "free_space", "pattern", "calling")
    assert (found.sizes["call"], found.sizes["winners"]) == (75, 20)
    assert [found[name].item() for name in ("variant", "deck", "seed")] == ["us75", "random", 0]
    assert all("long_name" in each.attrs for each in found.variables.values())
    labels = {"free_space", "pattern", "calling", "variant", "deck", "seed"}
    without_units = {name for name, each in found.variables.items() if "units" not in each.attrs}
    unset = {name for name in found.coords if "_" in name or name in ("nested", "stage")}
    unset |= {"seconds", "pause", "minutes"}
    assert without_units == labels | (unset - {"my_cards"}) | {
        "status",
        "reason",
        "pattern_definition",
    }
    assert found.history == f"{found.created}: {found.command}"
    assert "kernel" not in json.loads(found.attrs["config"])
    assert (found.kernel, found.stream_version, found.earlier_games.sum()) == ("numpy", 2, 0)
    assert not list(tmp_path.iterdir())

    never = found.sel(pattern="x", calling="column_b")
    assert (never.status == "never").all()
    assert never.mean_calls.isnull().all()
    assert not never.games_played.any()

    point = found.sel(cards=5, free_space=True, pattern="line", calling="random")
    calls = np.repeat(found.call.values, point.histogram.values)
    assert point.status == "done"
    assert point.games_played == len(calls) == 20_000
    assert point.mean_calls.item() == pytest.approx(calls.mean())
    assert point.stderr_calls.item() == pytest.approx(calls.std(ddof=1) / np.sqrt(20_000))
    quantiles = np.quantile(calls, [0.5, 0.9], method="inverted_cdf")
    assert [point.median_calls, point.p90_calls] == list(quantiles)
    assert point.cdf.sel(call=30) == (calls <= 30).mean()
    assert point.exact_mean_calls.item() == pytest.approx(29.574229314)
    error = point.exact_std_calls.item() / np.sqrt(20_000)
    assert point.z_score.item() == pytest.approx((calls.mean() - 29.574229314) / error)
    assert ((abs(found.z_score) < Z_LIMIT) == (found.exact_std_calls > 0)).all()
    assert point.pattern_definition.item().startswith("any 1 of 12 shapes\n\nrow:\nXXXXX\n.....")


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.slow
def test_counts_do_not_depend_on_the_workers_or_the_other_points(sweep, kernel):
    keys = {"games": 300_001, "kernel": kernel, "exact": False}
    alone = sweep(cards=5, **keys)
    assert same_counts(
        alone, sweep(cards=[1, 5], pattern=["x", "line"], **keys).sel(cards=[5], pattern=["line"])
    )
    assert same_counts(alone, pipeline.sweep(cards=5, overrides=["cluster.workers=1"], **keys))
    assert not same_counts(alone, sweep(cards=5, seed=1, **keys))


def test_exact_alone_and_simulation_alone(sweep):
    exact, simulated = sweep(cards=10**12, games=0), sweep(games=1, exact=False)
    assert exact.status == simulated.status.item() == "done"
    assert exact.mean_calls.isnull()
    assert exact.exact_mean_winners > 1e8
    assert simulated.exact_mean_calls.isnull()
    assert simulated.stderr_calls.isnull()
    assert simulated.mean_calls >= 4


def test_other_swept_keys_add_dimensions(sweep):
    found = sweep(variant="classroom", games=[10, 20], overrides=["variant.size=4,5,7"])
    assert found.status.dims[4:] == ("variant_size", "games")
    assert found.sizes["call"] == 40
    assert found.games_played.sel(variant_size=4, free_space=False).squeeze().values.tolist() == [
        10,
        20,
    ]
    too_big = found.sel(variant_size=7, free_space=True, games=10)
    assert too_big.status == "skipped"
    assert "40 balls cannot fill a 7×7 card" in too_big.reason.item()


def test_the_five_good_card_files_give_identical_counts(sweep):
    names = ["by_column.csv", "spreadsheet.csv", "by_row_24.csv", "blocks.txt", "grids.json"]
    first, *others = (sweep(deck=CARDS / name, cards=[2, "all"], games=5000) for name in names)
    for other in others:
        assert same_counts(first, other)
        assert np.array_equal(first.card_wins, other.card_wins)
    assert others[0].card_id[0] == "A-001"
    assert first.exact_mean_calls.isnull().all()
    assert np.allclose(first.card_wins.sum("card_id"), first.mean_winners * 5000)


def test_several_decks_share_the_card_axis(sweep):
    decks = ["random", CARDS / "grids.json", CARDS / "spreadsheet.csv"]
    found = sweep(deck=decks, cards=1, games=500)
    wins = found.card_wins.squeeze(drop=True)
    assert wins.sizes["card_id"] == 12
    assert (wins > 0).sum("card_id").values.tolist() == [0, 6, 6]


def test_won_by_is_labelled_by_each_patterns_own_kinds(sweep):
    assert "won_by" not in sweep(games=10)
    shares = sweep(pattern=["four_corners", "line", "x"], won_by=True, games=2000).won_by.squeeze()
    assert shares.shape_kind.values.tolist() == ["corners", "row", "column", "diagonal"]
    assert shares.sel(pattern="four_corners", shape_kind="corners") == 1
    assert shares.notnull().sum("shape_kind").values.tolist() == [1, 3, 0]


@pytest.mark.slow
def test_running_again_reuses_and_extends(sweep, caplog):
    caplog.set_level(logging.INFO, "pipeline")
    sweep(cards=5, games=500_000, checkpoints="kept")
    more = sweep(cards=[5, 6], games=500_000, checkpoints="kept")
    assert "played 500,000 games" in caplog.messages[-1]
    assert "reused 500,000" in caplog.messages[-1]
    assert same_counts(more, sweep(cards=[5, 6], games=500_000))
    fewer = sweep(cards=5, games=123_456, checkpoints="kept")
    assert same_counts(fewer, sweep(cards=5, games=123_456))


@pytest.mark.slow
def test_precision_and_its_ceiling(sweep, caplog):
    found = sweep(cards=[1, 50], precision=0.01)
    assert ((found.stderr_calls <= 0.01) & (found.stderr_calls > 0.009)).all()
    assert "ceiling" not in caplog.text
    short = sweep(precision=0.01, games=50_000)
    assert (short.status, short.games_played) == ("done", 50_000)
    assert "before precision=0.01" in short.reason.item()
    assert "ceiling" in caplog.text


def test_a_failed_point_spares_the_others(sweep, monkeypatch):
    def simulate(case, *arguments, real=tasks.simulate_together):
        if case.cards == 3:
            raise MemoryError("no room")
        return real(case, *arguments)

    monkeypatch.setattr(tasks, "simulate_together", simulate)
    with pytest.raises(pipeline.SweepError, match="cards=3: MemoryError: no room") as failure:
        sweep(cards=[1, 2, 3], games=1000, output="run")
    assert failure.value.dataset.status.values.ravel().tolist() == ["done", "done", "failed"]
    assert xr.load_dataset("run/results.nc").reason.sel(cards=3) == "MemoryError: no room"


def test_a_disagreement_with_the_exact_answer_is_reported(sweep, monkeypatch, caplog):
    sweep(cards=range(1, 40), pattern="blackout", games=[1, 2, 5])
    assert "too far" not in caplog.text

    def no_free_centre(case, *arguments, real=tasks.simulate_together):
        return real(replace(case, game=replace(case.game, free_space=False)), *arguments)

    monkeypatch.setattr(tasks, "simulate_together", no_free_centre)
    sweep(cards=50, games=200)
    assert "too far from the exact" in caplog.text


@pytest.mark.parametrize("checkpoints", [None, "kept"])
@pytest.mark.slow
def test_a_full_disk_leaves_earlier_files_whole(sweep, monkeypatch, tmp_path, checkpoints):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    sweep(games=40_000, output="run", checkpoints=checkpoints)
    before = files()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(pipeline.SweepError, match="No space left") as failure:
        sweep(games=90_000, output="run", checkpoints=checkpoints)
    assert files() == before
    assert failure.value.dataset.games_played >= 32_640


@pytest.mark.slow
def test_a_reader_keeps_its_data_when_the_output_is_replaced(sweep):
    first = sweep(games=100, output="run")
    with xr.open_dataset("run/results.nc", cache=False) as reader:
        sweep(cards=[2, 3], games=200, output="run")
        assert same_counts(reader, first)
    assert xr.load_dataset("run/results.nc").sizes["cards"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
@pytest.mark.parametrize(("key", "values"), [("cards", [1, 20]), ("pattern", ["x", "blackout"])])
@pytest.mark.filterwarnings("ignore:String dimension length mismatch")
def test_saved_runs_load_join_and_save_again_with_whole_labels(sweep, engine, key, values):
    runs = []
    for value in values:
        made = sweep(games=100, output=f"run {value}", **{key: value})
        runs.append(xr.load_dataset(f"run {value}/results.nc", engine=engine))
        xr.testing.assert_identical(runs[-1], made)
        assert runs[-1].histogram.dtype == np.int64
    joined = xr.concat(runs, key, data_vars="minimal")
    joined.to_netcdf("joined.nc", engine=engine)
    again = xr.load_dataset("joined.nc", engine=engine)
    assert again[key].values.tolist() == values
    xr.testing.assert_equal(again, joined)


def test_a_client_must_be_a_client(client):
    with pytest.raises(pipeline.InputError, match=r"distributed\.Client"):
        pipeline.sweep(client=client.cluster)


def test_a_certain_length_is_no_disagreement(sweep, caplog):
    every_ball = ["variant.size=3", "variant.balls=9", "free_space=false", "pattern=blackout"]
    certain = sweep(variant="classroom", games=10, overrides=every_ball)
    assert certain.mean_calls == certain.exact_mean_calls == 9
    assert certain.exact_std_calls == 0
    assert certain.z_score.isnull()

    all_but_certain = sweep(cards=300_000, calling="column_b", games=10)
    assert all_but_certain.mean_calls == all_but_certain.exact_mean_calls == 5
    assert 0 < all_but_certain.exact_std_calls < 1e-12
    assert all_but_certain.z_score == 0
    assert "too far" not in caplog.text


def test_a_join_keeps_keys_that_were_set_but_not_swept(sweep):
    runs = [
        sweep(calling="single_column", cards=cards, games=0, overrides=[f"calling.column={column}"])
        for cards, column in ((1, "B"), (2, "N"))
    ]
    joined = xr.concat(runs, "cards", data_vars="minimal", coords="different", compat="equals")
    assert joined.calling_column.values.tolist() == ["B", "N"]
