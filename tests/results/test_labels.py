"""A run has a label for every key, so that xr.concat cannot give it another run's."""

import pytest
import xarray as xr
from reports import terminal_text

import pipeline
from pipeline.plan.keys import BY_COORDINATE

USUAL = {"games": 50, "kernel": "numpy", "exact": False, "calling": "cyclic", "pattern": "row"}
# xarray warns that these will cease to be its defaults.
AS_DOCUMENTED = {"data_vars": "all", "coords": "different", "compat": "equals", "join": "outer"}


@pytest.fixture(scope="module")
def run(client):
    return lambda **keys: pipeline.sweep(client=client, report=False, **USUAL | keys)


@pytest.fixture(scope="module")
def plain(run):
    return run(cards=4)


def test_a_run_has_a_label_for_every_key_that_it_can_sweep(plain):
    keys = BY_COORDINATE.keys() - {"games"}
    assert set(plain.coords) == keys | {"stage", "call", "winners"}


@pytest.mark.parametrize(
    ("key", "value", "unset", "real"),
    [
        ("prizes", 3, 1, 1),
        ("my_cards", 2, 0, 0),
        ("nested", not BY_COORDINATE["nested"].default, *[BY_COORDINATE["nested"].default] * 2),
        ("pattern.need", 2, "(not set)", 1),
        ("calling.order", "ONGIB", "(not set)", "BINGO"),
        ("variant.balls_per_column", 14, "(not set)", 15),
        ("pause", 30, 0, 0),
        ("seconds", 8, 10, 10),
    ],
)
def test_concatenated_runs_keep_their_own_labels(run, plain, key, value, unset, real):
    other, name = run(cards=5, **{key: value}), key.replace(".", "_")
    for runs in ([plain, other], [other, plain]):
        glued = xr.concat(runs, "cards", **AS_DOCUMENTED).sortby("cards")
        assert glued[name].values.tolist() == [unset, value]
        assert len(terminal_text(glued).splitlines()) > 4
    if name != "variant_balls_per_column":  # whose runs differ in their number of calls
        joined = pipeline.to_frame(pipeline.combine([glued]))
        assert joined[["cards", name]].values.tolist() == [[4, real], [5, value]]


@pytest.mark.parametrize("keys", [{"pattern": "row+x"}, {"prizes": [2, 3]}])
def test_a_run_is_not_spread_along_a_dimension_of_another(run, plain, keys):
    other = run(cards=5, **keys)
    for runs in ([plain, other], [other, plain]):
        with pytest.raises(ValueError, match=r"stage|prizes"):
            xr.concat(runs, "cards", **AS_DOCUMENTED)


def test_labels_at_their_defaults_go_without_saying(run, plain):
    assert terminal_text(run(cards=4, seconds=8)).startswith(
        "free_space=true calling=cyclic variant=us75 seconds=8;"
    )
    assert terminal_text(plain).startswith("free_space=true calling=cyclic variant=us75;")
    assert list(pipeline.to_frame(plain))[4:11] == [
        *("variant", "deck", "seed", "prizes", "my_cards", "nested", "status")
    ]
    assert "p_my_win" not in plain


def test_a_pay_table_and_a_sample_have_their_labels_too(client):
    rows = [{"pattern": "row", "within": 30, "pays": 5}]
    tables = [
        pipeline.pay(rows, client=client, price=price, **keys)
        for price, keys in ((1, {}), (2, {"variant.balls_per_column": 14}))
    ]
    glued = xr.concat(tables, "price", **AS_DOCUMENTED)
    assert glued.variant_balls_per_column.values.tolist() == ["(not set)", 14]
    samples = [pipeline.sample(1, cards=3, **keys) for keys in ({}, {"prizes": 2})]
    assert xr.concat(samples, "game", **AS_DOCUMENTED).prizes.values.tolist() == [1, 2]
