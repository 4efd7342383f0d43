"""Tuning a pay table to a target."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from files import write
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from reports import terminal_text

import pipeline
from pipeline import InputError
from pipeline.engines.pay import tune
from pipeline.rules import Impossible
from pipeline.rules.pay_table import PayTable, Prize, Target

TOLERANCE = 0.0005


def tuned(pays, chances, mean, step=1, fixed=()):
    table = PayTable(tuple(Prize(None, 1, each) for each in pays))
    return np.array(tune(table, np.array(chances), Target(mean, fixed), step, TOLERANCE).pays)


def keeps_the_order(before, after, is_fixed):
    """Equal prizes may part only at a fixed one, and none changes its rank."""
    signs = [np.sign(np.subtract.outer(pays, pays)) for pays in (before, after)]
    sides = np.sign(np.arange(len(before))[:, None] - np.flatnonzero(is_fixed))
    sides *= before[:, None] == before[is_fixed]  # of each fixed prize that a row equals
    may_part = (sides[:, None] != sides).any(axis=2) & (signs[0] == 0)
    ranks = [np.argsort(-pays, kind="stable") for pays in (before, after)]
    is_same = np.array_equal(*ranks) and np.array_equal(before > 0, after > 0)
    return is_same and ((signs[0] == signs[1]) | may_part).all() and (after >= 0).all()


some_rows = st.tuples(
    st.sampled_from([0, 0.5, 1, 2, 2.5, 5, 20, 21, 300, 10_000]),
    st.sampled_from([0, 1e-7, 3e-5, 0.0011, 0.004, 0.0173, 0.06, 0.15]),
    st.sampled_from([False, False, False, True]),
)


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.lists(some_rows, min_size=1, max_size=4), st.floats(0.3, 2), st.sampled_from([0.25, 1, 5])
)
def test_tuning_keeps_its_promises_and_no_table_a_step_away_is_nearer(rows, more, step):
    pays, chances, is_fixed = map(np.array, zip(*rows, strict=True))
    mean = pays @ (chances * is_fixed) + more
    try:
        found = tuned(pays.tolist(), chances, mean, step, tuple(np.flatnonzero(is_fixed)))
    except Impossible:
        reject()
    assert keeps_the_order(pays, found, is_fixed)
    assert np.array_equal(found[is_fixed], pays[is_fixed])
    assert not (found[~is_fixed] % step).any()
    # Once the target is reached, a prize whose step adds under a millionth may keep its proportion.
    is_held = (step * chances < 1e-6) & (abs(found @ chances - mean) <= TOLERANCE)
    for steps in product((-step, 0, step), repeat=len(pays)):
        other = found + np.array(steps) * ~(is_fixed | is_held)
        if abs(other @ chances - mean) < abs(found @ chances - mean) - 1e-12:
            assert not keeps_the_order(pays, other, is_fixed)


def test_many_prizes_reach_the_target_and_keep_their_proportions():
    pays = np.geomspace(10, 50_000, 31).round()
    chances = np.random.default_rng(0).uniform(0.01, 0.03, 31) / pays
    found = tuned(pays.tolist(), chances, 0.94)
    assert abs(found @ chances - 0.94) <= TOLERANCE
    assert np.abs(found - pays * 0.94 / (pays @ chances)).max() < 0.002 * pays.max()
    assert found / pays == pytest.approx(0.94 / (pays @ chances), rel=0.04)


def test_a_jackpot_that_adds_next_to_nothing_is_not_bent_for_a_millionth_of_the_return():
    found = tuned([10_000, 500, 2], [2e-11, 4.7e-4, 0.1], 0.87)
    assert list(found) == [20_000, 1000, 4]
    assert tuned([10_000, 500, 2], [2e-11, 4.7e-4, 0.1], 0.8702)[0] == pytest.approx(20_005, abs=1)


def test_a_rare_prize_is_bent_far_only_if_the_target_needs_it():
    pays, chances = [5000, 2], [5e-7, 0.4]  # they return 80.25%
    assert list(tuned(pays, chances, 0.8026)) == [5200, 2]
    assert list(tuned(pays, chances, 0.8029)) == [5002, 2]
    assert list(tuned(pays, chances, 0.8040)) == [8000, 2]


def test_a_table_in_proportion_that_is_round_is_found():
    chances = [1e-5, 0.002, 0.03, 0.1]
    assert list(tuned([5000, 50, 5, 0.5], chances, 0.7, step=0.1)) == [10_000, 100, 10, 1]


TABLE = """name,pattern,within,pays,fixed,group
=Jackpot,blackout,50,"£10,000",yes,
Posts,posts.txt,20,£40,,
Línea,line,30,£2,no,lines
"""


def said(dataset):
    return " ".join(terminal_text(dataset).split())


def test_the_tuned_table_is_a_file_that_gives_the_same_figures(cli):
    write("posts.txt", "X...X\n.....\n.....\n.....\nX...X")
    write("draft.csv", TABLE)
    status, out, _ = cli(
        "pay", "draft.csv", "target=94%", "round=0.1", "output=run", "report=false"
    )
    found = xr.load_dataset("run/results.nc")
    assert (status, found.reason, found.tuned_file) == (0, "", "tuned.csv")
    assert abs(found.return_to_player - 0.94) <= TOLERANCE
    assert (found.row_pays[0], list(found.row_draft_pays)) == (10_000, [10_000, 40, 2])
    assert found.row_pays[1] / found.row_pays[2] == pytest.approx(20, rel=0.03)
    assert found.draft_return == pipeline.pay("draft.csv").return_to_player.item()
    assert "was tuned for 94%" in " ".join(out.split())
    assert "Out of proportion" not in out
    assert "'=Jackpot" in Path("run/tuned.csv").read_text("utf-8-sig")

    Path("posts.txt").unlink()
    again = pipeline.pay("run/tuned.csv")
    for name in ("return_to_player", "row_pays", "row_name", "row_group", "row_pattern"):
        assert np.array_equal(again[name], found[name]), name
    assert again.currency == "£{}"
    xr.testing.assert_equal(pipeline.pay(config="run").row_pays, found.row_pays)


def test_a_run_replaces_its_own_tuned_tables_and_never_an_edited_one():
    table = write("draft.csv", "pattern,within,pays\nline,20,30\nline,30,1")
    keys = {"output": "run", "report": False}
    found = pipeline.pay(table, target=[0.9, "95%"], **keys)
    assert list(found.tuned_file.values) == ["tuned-1.csv", "tuned-2.csv"]
    assert found.reason.values[0].endswith("(tuned-1.csv)")
    assert pipeline.pay("run/tuned-2.csv").return_to_player == found.return_to_player[1].item()
    pipeline.pay(table, target=0.9, **keys)
    assert [path.name for path in Path("run").glob("tuned*")] == ["tuned.csv"]
    write("run/tuned.csv", "mine")
    with pytest.raises(InputError, match=r"this would overwrite run.tuned\.csv"):
        pipeline.pay(table, target=0.9, **keys)


@pytest.mark.parametrize(
    ("rows", "target", "why"),
    [
        ("line,30,2,", 0.94, "multiples of 1 are too coarse"),
        ("line,30,2,\nline,50,1,", 0.2, "no prize can fall and keep its place"),
        ("line,10,5,x\nline,20,2,", 0.94, "no prize can rise without reaching a fixed one"),
    ],
)
def test_a_target_that_is_missed_says_why(rows, target, why):
    found = pipeline.pay(write("draft.csv", f"pattern,within,pays,fixed\n{rows}"), target=target)
    assert abs(found.return_to_player - target) > TOLERANCE
    assert "This is the nearest table to the target" in said(found)
    assert why in said(found)


def test_the_sheet_says_which_prizes_are_out_of_proportion_and_why():
    rows = "pattern,within,pays,fixed\nx,25,100,yes\ncorners,20,60,\nline,25,2,"
    text = said(pipeline.pay(write("draft.csv", rows), target=0.94, round=0.1))
    # The free rows return 36.35% and must return 93.36%, which would take corners past the x.
    assert re.search(r"Row 2 \D* factor of 1.6\d*, where 2.568 [^.]*. That keeps the prizes", text)
    assert re.search(r"Row 3 \D* factor of 4.3\d*, where 2.568 [^.]*. That brings the", text)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            "line,30,7,yes\nx,20,90,",
            "94% is already passed by the fixed rows, which return 100.47%",
        ),
        ("line,30,2,yes", "no prize that may change is ever paid"),
        ("line,30,1,yes\nx,40,0.5,", "leaves no room for row 2"),
        ("corners,end,5,", "needs every row's chance, and not all are exact; drop games=0"),
    ],
)
def test_a_target_that_cannot_be_approached_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        pipeline.pay(write("draft.csv", f"pattern,within,pays,fixed\n{rows}"), target=0.94, games=0)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [0.01, 100])
def test_a_simulated_draft_of_any_scale_is_tuned_and_priced_afresh(client, scale):
    rows = [("six_pack", "end", 60), ("four_corners", "25 or end", 20), ("line", 20, 4)]
    table = [{"pattern": name, "within": limit, "pays": scale * pays} for name, limit, pays in rows]
    found = pipeline.pay(table, target=0.94, cards=20, precision=0.002, round=0.1, client=client)
    assert abs(found.return_to_player - 0.94) <= TOLERANCE
    assert 0.001 < found.stderr_return < 0.0022
