"""Stages, prizes, my cards and wild numbers, from the keys to the files."""

import csv
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from helpers import KERNELS, ROOT, Z_LIMIT, fit, plausible, same_counts, scenario, scenarios

import pipeline
from pipeline import InputError

DECK = str(ROOT / "examples" / "cards.csv")
EVERY_RULE = {"pattern": "row+blackout", "cards": 8, "prizes": 2, "my_cards": 3}
SMALL = EVERY_RULE | {"variant": "speed30"}


@pytest.mark.slow
@pytest.mark.parametrize("kernel", KERNELS)
def test_every_rule_at_once_fits_its_exact_answer(sweep, kernel):
    results = sweep(**SMALL, calling="wild_digit", games=20_000, kernel=kernel).squeeze()
    for stage in (1, 2):
        point = results.sel(stage=stage)
        assert fit(point.histogram, point.exact_pmf) > 1e-6
        assert fit(point.winners_histogram, point.exact_winners_pmf) > 1e-6
        assert plausible(round(point.p_my_win.item() * 20_000), 20_000, point.exact_p_my_win.item())
        # A share lies between 0 and 1, so its standard deviation is at most a half.
        assert point.my_share == pytest.approx(3 / 8, abs=Z_LIMIT * 0.5 / 20_000**0.5)
    first, last = results.sel(stage=1), results.sel(stage=2)
    assert first.winners_histogram.sel(winners=1) > 0 == last.winners_histogram.sel(winners=1)
    assert last.mean_gap.item() == pytest.approx((last.mean_calls - first.mean_calls).item())
    assert last.gap_histogram.sum() == 20_000
    assert np.isnan(first.mean_gap)
    assert 0 < last.p_repeat_winner < 1


def test_new_keys_bring_no_variables_unless_they_are_set(sweep):
    plain = sweep(cards=5, games=1000)
    assert not {"gap", "p_my_win", "mean_gap"} & set(plain.variables)
    assert same_counts(plain, sweep(cards=5, games=1000, prizes=1, my_cards=2))


def test_my_cards_are_the_first_in_the_file(sweep):
    results = sweep(deck=DECK, cards="all", my_cards=1, prizes=[1, 3], games=5000).squeeze()
    wins = results.card_wins.isel(card_id=0)
    assert (results.p_my_win * 5000).round().values.tolist() == wins.values.tolist()
    assert results.card_wins.sum("card_id").values == pytest.approx(results.mean_winners * 5000)
    assert results.exact_p_my_win.isnull().all()
    assert all("deck" in reason or "cards" in reason for reason in results.reason.values)


def test_more_games_carry_on_from_checkpoints(sweep, caplog):
    sweep(**SMALL, games=70_000, checkpoints="kept")
    with caplog.at_level("INFO", "pipeline"):
        resumed = sweep(**SMALL, games=150_000, checkpoints="kept")
    assert "reused 70,000 from" in caplog.text
    fresh = sweep(**SMALL, games=150_000)
    xr.testing.assert_equal(resumed, fresh)


def test_checkpoints_without_my_wins_or_enough_bins_are_not_taken_for_them(sweep):
    keys = {"variant": "speed30", "cards": 40, "calling": "odd_even", "games": 2000}
    sweep(**keys, checkpoints="kept")
    for more in ({"my_cards": 2}, {"my_cards": 5}, {"max_winners": 41}):
        xr.testing.assert_equal(sweep(**keys, **more, checkpoints="kept"), sweep(**keys, **more))


def test_precision_is_met_at_every_stage(sweep):
    results = sweep(**SMALL, precision=0.01)
    assert (results.stderr_calls <= 0.01).all()
    assert (results.games_played < 10**6).all()


def test_staged_and_plain_runs_combine_into_the_whole_sweep(sweep):
    keys = {"variant": "speed30", "cards": 8, "games": 500, "my_cards": 2}
    whole = sweep(**keys, pattern=["row+blackout", "x"], prizes=[1, 2])
    parts = [
        sweep(**keys, pattern="row+blackout", prizes=[1, 2]),
        sweep(**keys, pattern="x"),
        sweep(**keys, pattern="x", prizes=2),
    ]
    joined = pipeline.combine(parts)
    for name in ("status", "histogram", "gap_histogram", "p_repeat_winner", "exact_p_my_win"):
        xr.testing.assert_equal(joined[name], whole[name])


def test_p99_winners_is_never_a_wrong_number(sweep):
    keys = {"variant": "speed30", "cards": 100, "calling": "odd_even", "games": 20_000}
    short, long = (sweep(**keys, max_winners=bins).squeeze() for bins in (20, 101))
    assert np.isnan(short.p99_winners)
    assert np.isnan(short.exact_p99_winners)
    covered = long.exact_winners_pmf.cumsum()
    enough = int(long.exact_p99_winners)
    assert covered.sel(winners=enough - 1) < 0.99 <= covered.sel(winners=enough)
    assert enough > 20
    assert abs(long.p99_winners - enough) <= 1


def test_the_csv_has_each_stage_and_the_run_repeats(sweep):
    Path("friday.yaml").write_text("stages:\n- row\n- {include: row, need: 2}\n- blackout\n")
    first = sweep(**SMALL | {"pattern": "friday.yaml"}, games=300, output="run").squeeze()
    with Path("run/summary.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["stage"] for row in rows] == ["1", "2", "3"]
    for name in ("mean_gap", "p_repeat_winner", "p_my_win", "my_share", "p99_winners"):
        assert float(rows[2][name]) == pytest.approx(first[name].sel(stage=3).item())
    Path("friday.yaml").unlink()
    assert same_counts(first, sweep(config="run", output=None).squeeze())


def test_a_stage_that_nobody_can_win_leaves_the_earlier_ones(sweep):
    results = sweep(pattern="line+x+line", calling="column_b", games=100).squeeze()
    assert results.status.values.tolist() == ["done", "never", "never"]
    assert results.games_played.values.tolist() == [100, 0, 0]


def test_a_stage_with_no_exact_answer_says_why(sweep):
    results = sweep(pattern="four_corners+row", variant="speed30", games=100).squeeze()
    assert results.exact_mean_calls.isnull().values.tolist() == [False, True]
    assert "without that of stage 1" in results.reason.sel(stage=2).item()


def test_a_file_with_a_plus_in_its_name_is_still_that_file():
    Path("line+x.txt").write_text("X...X\n.....\n.....\n.....\nX...X\n")
    assert (
        scenario(pattern="line+x.txt").game.digest == scenario(pattern="four_corners").game.digest
    )


def test_combinations_with_no_meaning_are_skipped():
    cases = scenarios(cards=[2, 5], prizes=[1, 3], my_cards=[0, 4])
    found = {(case.cards, case.game.prizes, case.question.my_cards) for case in cases}
    assert found == {(2, 1, 0), (5, 1, 0), (5, 1, 4), (5, 3, 0), (5, 3, 4)}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["cards=2", "prizes=3"], "prizes=3 is more than cards=2"),
        (["cards=2", "my_cards=3"], "my_cards=3 is more than cards=2"),
        (["prizes=0"], "prizes"),
        (["prizes=most"], "or all"),
        (["pattern=line+lin"], "did you mean 'line'"),
        (["pattern=line+"], "a stage is missing"),
        (["variant=uk80", "pattern=line+plus"], "stage 2"),
        (["variant=classroom", "variant.balls=24", "free_space=false"], "variant classroom: 24"),
        (["tickets=60"], "variant=uk90 deck=strips cards="),
        (["max_winners=1"], "max_winners"),
        (
            ["variant=classroom", f"variant.words={ROOT}/examples/words.txt", "calling=odd_even"],
            "these balls are words",
        ),
    ],
)
def test_bad_rules_are_refused_with_the_cause(overrides, message):
    with pytest.raises(InputError, match=message):
        scenarios(*overrides)
