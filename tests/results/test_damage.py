"""Whatever is cut, dropped or damaged is refused, or else gives the right figures."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from helpers import DATA
from hypothesis import given, settings
from hypothesis import strategies as st

import pipeline
from pipeline import InputError, combine
from pipeline.results.netcdf import to_netcdf

KEYS = {
    "cards": [3, 4],
    "deck": ["random", DATA / "cards" / "spreadsheet.csv"],
    "pattern": ["row+blackout", "line"],
    "prizes": [1, 3],
    "my_cards": [1, 2],
    "calling": "cyclic",
    "calling.order": ["BINGO", "ONGIB"],
    "won_by": True,
    "max_winners": 4,
    "games": 60,
    "kernel": "numpy",
}


@pytest.fixture(scope="module")
def seeds(client):
    """Two runs, and their pool."""
    runs = [pipeline.sweep(client=client, seed=seed, **KEYS) for seed in (0, 1)]
    return *runs, combine(runs, pool_seeds=True)


@st.composite
def selections(draw, dataset):
    for _ in range(draw(st.integers(1, 2))):
        how = draw(st.sampled_from(["slice", "one", "drop", "mask", "variable", "label", "attrs"]))
        dim = draw(st.sampled_from(sorted(dataset.dims)))
        start = draw(st.integers(0, dataset.sizes[dim] - 1) | st.just(0))
        stop = draw(st.integers(start + 1, dataset.sizes[dim]))
        if how == "slice":
            dataset = dataset.isel({dim: slice(start, stop)})
        elif how in ("one", "drop"):
            dataset = dataset.isel({dim: start}, drop=how == "drop")
        elif how == "mask":
            dataset = dataset.where(xr.DataArray(np.arange(dataset.sizes[dim]) < stop, dims=dim))
        elif how == "attrs":
            dataset = dataset.drop_attrs()
        else:
            names = dataset.data_vars if how == "variable" else dataset.coords
            dataset = dataset.drop_vars(draw(st.sampled_from(sorted(names))))
    return dataset


@pytest.mark.slow
@settings(max_examples=100)
@given(data=st.data())
def test_any_selection_is_refused_or_pooled_rightly(seeds, data):
    first, second, pooled = seeds
    try:
        joined = combine([data.draw(selections(first)), second], pool_seeds=True)
    except InputError:
        return
    # Each point has the games of both seeds or of the second. A figure may be lost, but not wrong.
    expected = pooled.where(joined.games_played == pooled.games_played, second.drop_vars("seed"))
    assert joined.sizes == pooled.sizes
    for name, found in joined.drop_vars(["status", "reason", "pattern_definition"]).items():
        wrong = abs(found - expected[name]) > 1e-9
        assert not wrong.any(), name


@pytest.mark.slow
def test_the_selections_that_were_once_added_up_are_refused(seeds):
    first, second, _ = seeds
    for cut, message in [
        (first.sel(call=slice(1, 30)), "only part of its call axis"),
        (first.sel(winners=slice(1, 2)), "only part of its winners axis"),
        (first.isel(card_id=slice(0, 2)), "only part of its card_id axis"),
        (first.sel(prizes=3, drop=True), "has no prizes"),
        (first.sel(stage=2, drop=True), "has no stage"),
        (first.sel(calling_order="ONGIB", drop=True), "has no calling_order"),
        (first.drop_attrs(), "lost its attributes"),
        (first.assign(exact_mean_calls=first.exact_mean_calls * 0), "exact_mean_calls cannot be"),
    ]:
        with pytest.raises(InputError, match=f"run 1 .*{message}"):
            combine([cut, second], pool_seeds=True)
    kept = combine([first.sel(prizes=3), second], pool_seeds=True).games_played.max("stage")
    assert kept.max(set(kept.dims) - {"prizes"}).values.tolist() == [60, 120]


def zeroed(content, start, length=512):
    return content[:start] + bytes(len(content[start : start + length])) + content[start + length :]


@settings(max_examples=60)
@given(place=st.floats(0, 1, exclude_max=True), length=st.sampled_from([1, 8, 512, 4096]))
def test_any_damage_to_a_new_file_is_called_damage(seeds, tmp_path_factory, place, length):
    file = tmp_path_factory.getbasetemp() / "whole.nc"
    if not file.exists():
        file.write_bytes(to_netcdf(seeds[0]))
    whole = file.read_bytes()
    damaged = zeroed(whole, int(place * (len(whole) - 100)), length)
    if damaged != whole:
        file.with_name("damaged.nc").write_bytes(damaged)
        with pytest.raises(InputError, match=r"damaged\.nc is damaged"):
            combine([file.with_name("damaged.nc")])


def test_xarray_alone_notices_damage_to_an_array(seeds):
    whole = to_netcdf(seeds[0])
    Path("damaged.nc").write_bytes(zeroed(whole, whole.index(seeds[0].p_tie.values.tobytes())))
    with pytest.raises(RuntimeError, match="HDF error"):
        xr.load_dataset("damaged.nc")


def test_a_file_that_was_added_to_in_place_is_not_called_damaged(seeds):
    Path("mine.nc").write_bytes(to_netcdf(seeds[0]))
    xr.Dataset(attrs={"comment": "mine"}).to_netcdf("mine.nc", mode="a")
    xr.testing.assert_equal(combine(["mine.nc"]).histogram, seeds[0].histogram)


@pytest.mark.parametrize("name", ["exact_mean_calls", "cards", "histogram", "exact_pmf", "cdf"])
@pytest.mark.slow
def test_a_released_file_without_checksums_is_judged_by_its_figures(cli, name):
    shutil.copytree(DATA / "second_release", "runs/old")
    file = Path("runs/old/results.nc")
    whole, values = file.read_bytes(), xr.load_dataset(file)[name].values
    start = whole.index(values.tobytes()) + (8 * 40 if values.size > 100 else 0)
    file.write_bytes(zeroed(whole, start, min(512, values.nbytes)))
    assert "damaged" in cli("runs", "runs")[1]
    for verb in ("combine", "report"):
        status, _, err = cli(verb, "runs/old")
        assert (status, "is damaged" in err) == (2, True)


@pytest.mark.slow
def test_a_released_file_is_called_damaged_wherever_it_is_zeroed_or_else_joins_rightly():
    file = DATA / "second_release" / "results.nc"
    whole, right, refused = file.read_bytes(), combine([file]), 0
    for start in range(400, len(whole), 1000):
        Path(f"{start}.nc").write_bytes(zeroed(whole, start))
        try:
            xr.testing.assert_equal(combine([f"{start}.nc"]), right)
        except InputError as error:
            refused += "is damaged" in error.cause or pytest.fail(str(error))
    assert refused > 60


def test_a_join_is_held_against_the_exact_answer(sweep, caplog):
    one, other = (sweep(cards=cards, games=2000, kernel="numpy") for cards in (1, 5))
    exact = [name for name in one if name.startswith("exact_")]
    combine([one])
    assert "too far" not in caplog.text
    combine([other.assign_coords(cards=[1]).assign(one[exact].data_vars)])
    assert "cards=1 pattern=line: the simulated mean, 29." in caplog.text


def test_a_join_says_what_it_loses(sweep, caplog):
    keys = {"cards": 30, "exact": False, "kernel": "numpy"}
    rich, plain = sweep(games=50, won_by=True, max_winners=30, **keys), sweep(games=90, **keys)
    combine([rich, sweep(games=20, max_winners=30, **keys)])
    assert "WARNING" not in caplog.text
    assert combine([rich, plain]).won_by.isnull().all()
    assert "won_by is dropped for 1 of the points" in caplog.text
    assert "run 1 counts up to 30 winners, but the join only up to 20" in caplog.text


@pytest.mark.parametrize("counts_too", [False, True])
def test_a_file_that_was_saved_again_as_float32_is_not_damaged(seeds, counts_too):
    first, second, pooled = seeds
    kinds = "fi" if counts_too else "f"
    small = {name: {"dtype": "float32"} for name in first if first[name].dtype.kind in kinds}
    first.to_netcdf("small.nc", encoding=small)
    joined = combine(["small.nc", second], pool_seeds=True)
    xr.testing.assert_equal(joined.histogram, pooled.histogram)
    xr.testing.assert_allclose(joined, pooled, rtol=1e-6, atol=1e-6)

    first.assign(cdf=first.cdf * 0.9999).to_netcdf("edited.nc", encoding=small)
    with pytest.raises(InputError, match="histogram cannot be right"):
        combine(["edited.nc"])


def test_counts_that_float32_has_rounded_are_read_but_not_joined(sweep):
    run = sweep(games=100, kernel="numpy")
    counts = ["games_played", "histogram", "winners_histogram"]
    run.assign((run[counts] * 1_234_567).astype("float32")).to_netcdf("rounded.nc")
    assert pipeline.to_frame("rounded.nc").mean_calls.item() == run.mean_calls.item()
    with pytest.raises(InputError, match="counts as float32"):
        combine(["rounded.nc"])
