"""`solve`: its answers against exact figures and whole sweeps, and what it says of them."""

import re
from functools import cache
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import pipeline
from pipeline.runner.clusters import connect
from pipeline.verbs import VERBS
from pipeline.verbs.solve.search import Reading, Search

SMALL = {"variant": "classroom", "overrides": ["variant.size=3", "variant.balls=20"]}
NIGHT = [
    {"pattern": "four_corners", "prize": "$40"},
    {"pattern": "four_corners", "prize": "200", "within": 8, "consolation": "20"},
]


def examples(count):
    return settings(max_examples=count, deadline=None, phases=[Phase.generate])


def through_the_whole(curve, target):
    """`least`, `most` and `nearest` by the manual's rule, for a figure at 1, 2, 3, ..."""
    is_on = np.isclose(curve, target, rtol=1e-12, atol=0)
    starts_above = next(iter(curve[~is_on] > target), False)
    for least, value in enumerate(curve, 1):
        if is_on[least - 1] or (value > target) != starts_above:
            most = least - 1
            while most < len(curve) and is_on[most]:
                most += 1
            return least, most, nan
    distances = abs(curve - target)
    return nan, nan, 1 + np.argmax(distances <= distances.min() + 1e-12 * abs(target))


def answer_of(found):
    return tuple(float(found.get(name, nan)) for name in ("least", "most", "nearest"))


def said(found):
    return " ".join(VERBS["solve"].report_of(found).as_text().split())


@cache
def whole_sweep(pattern, cards):
    return pipeline.sweep(cards=range(1, cards + 1), pattern=pattern, games=0, **SMALL).squeeze()


@st.composite
def targets(draw, curve):
    """A value that the figure takes, one beside that, or one beyond all that it takes."""
    value = draw(st.sampled_from([*curve, *[curve.min(), curve.max()] * (len(curve) // 8)]))
    return float(value * draw(st.sampled_from([1, 1 - 1e-7, 1 + 1e-7, 0.99, 1.01])))


def test_the_cards_for_a_median_and_a_mean():
    median, mean = pipeline.solve("cards", median_calls=20), pipeline.solve("cards", mean_calls=20)
    assert (median.least, median.most, median.at_least, median.at_most) == (32, 40, 20, 20)
    assert (mean.least, mean.most) == (34, 33)
    assert mean.at_least < 20 < mean.at_most
    assert mean.stderr_at_least == mean.stderr_at_most == 0
    assert (mean.lowest_least, mean.highest_least, mean.attrs["kernel"]) == (34, 34, "none")


def test_the_limit_for_a_jackpot(cli):
    status, out, _ = cli("solve", "within", "p_within=1/8", "pattern=blackout", "cards=150")
    found = xr.load_dataset("outputs/latest/results.nc")
    assert (status, found.least, found.most) == (0, 60, 59)
    assert "With a limit of 60 calls, the chance of a win within the limit first rises" in out


@examples(40)
@given(st.data(), st.sampled_from(["mean_calls", "median_calls", "p_tie"]), st.integers(1, 60))
def test_the_search_equals_a_look_at_every_value(data, figure, at_once):
    curve = whole_sweep(data.draw(st.sampled_from(["line", "blackout"])), 900)[f"exact_{figure}"]
    target, growth = data.draw(targets(curve.values)), data.draw(st.sampled_from([4, inf]))
    search = Search(target, 1, 900, figure == "p_tie", 1e-12 * target, at_once, growth)
    while wanted := search.wanted():
        for at in wanted:
            search.readings[at] = Reading(value := curve.values[at - 1], 0, value, value)
    np.testing.assert_equal(answer_of(search.answer()), through_the_whole(curve.values, target))


@pytest.mark.parametrize("target", [1.5, 1, 0.5])
def test_a_dip_between_two_rungs_is_found(target):
    curve = 1 + (np.arange(1, 20_001) - 12_345.0) ** 2 / 100
    search = Search(target, 1, len(curve), may_turn=True)
    while wanted := search.wanted():
        search.readings |= {at: Reading(curve[at - 1], 0, *[curve[at - 1]] * 2) for at in wanted}
    np.testing.assert_equal(answer_of(search.answer()), through_the_whole(curve, target))
    assert len(search.readings) < 700


@pytest.mark.slow
@examples(20)
@given(st.data(), st.sampled_from(["mean_calls", "p90_calls", "p_tie", "std_calls"]))
def test_solve_equals_a_search_through_a_whole_sweep(data, figure):
    pattern = data.draw(st.sampled_from(["line", "blackout"]))
    curve = whole_sweep(pattern, 900)[f"exact_{figure}"].values
    target = min(data.draw(targets(curve)), 0.999999 if figure == "p_tie" else inf)
    found = pipeline.solve("cards", pattern=pattern, up_to=900, **{figure: target}, **SMALL)
    np.testing.assert_equal(answer_of(found), through_the_whole(curve, target))


@pytest.mark.slow
def test_ties_that_fall_and_rise_again_give_their_first_crossing():
    keys = {"pattern": "blackout", "prizes": 3, **SMALL}
    ties = pipeline.sweep(cards=range(3, 61), games=0, **keys).exact_p_tie.squeeze()
    assert (ties.diff("cards") < 0).any()
    assert (ties.diff("cards") > 0).any()
    target = float(ties[3:].min() + ties.max()) / 2
    found = pipeline.solve("cards", p_tie=target, up_to=60, **keys)
    assert found.least == ties.cards[ties >= target][0]


@pytest.mark.parametrize(
    ("key", "figure", "target", "keys"),
    [
        ("prizes", "mean_calls", 11, {"cards": 20}),
        ("my_cards", "p_my_win", 0.3, {"cards": 20}),
        ("my_cards", "my_share", 0.25, {"cards": 20}),
        ("cards", "mean_minutes", 5, {"pattern": "line+blackout", "pause": 60}),
        ("cards", "mean_calls", 13, {"prizes": "all"}),
    ],
)
def test_each_key_against_its_sweep(key, figure, target, keys):
    swept = pipeline.sweep(games=0, **{key: range(1, 21)}, **keys, **SMALL)
    swept = swept.isel(stage=-1, missing_dims="ignore").squeeze()
    curve = swept.get(f"exact_{figure}", swept[figure])
    curve = (curve.sel(prizes=swept.cards) if curve.ndim > 1 else curve).values
    found = pipeline.solve(key, **{figure: target}, **keys, **SMALL)
    assert answer_of(found)[:2] == through_the_whole(curve, target)[:2]
    assert found.at_least == pytest.approx(curve[int(found.least) - 1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("figure", "target"),
    [("mean_gap", 9), ("p_repeat_winner", 0.3), ("mean_winners", 3), ("p99_winners", 9)],
)
def test_simulated_figures_of_a_game_in_stages_against_their_sweep(figure, target):
    keys = {"pattern": "line+blackout", "exact": False, "games": 500, **SMALL}
    curve = pipeline.sweep(cards=range(1, 41), **keys)[figure].sel(stage=2).squeeze().values
    found = pipeline.solve("cards", up_to=40, **{figure: target}, **keys)
    np.testing.assert_equal(answer_of(found)[:2], through_the_whole(curve, target)[:2])
    assert found.stderr_at_least.fillna(found.stderr_at_nearest) > 0


def test_one_card_may_already_be_enough_for_me():
    found = pipeline.solve("my_cards", p_my_win="10%", cards=5, **SMALL)
    assert (found.least, found.most, found.at_most) == (1, 0, 0)


def test_a_figure_that_starts_on_the_target_does_not_cross_back():
    found = pipeline.solve("cards", median_calls=42, up_to=3)
    assert (found.least, found.most) == (1, 1)
    assert said(found).endswith("With 1 card, the median game is 42 calls.")


def test_a_range_that_ends_with_the_search_says_so():
    found = pipeline.solve("cards", median_calls=20, up_to=35)
    assert "32 to 35 cards, the median game is 20 calls. The search went no further." in said(found)


def test_a_search_that_max_winners_stops_says_so():
    keys = {"p99_winners": 6, "up_to": 200, **SMALL}
    assert "raise max_winners" in said(pipeline.solve("cards", max_winners=4, **keys))
    assert pipeline.solve("cards", **keys).status == "done"


def test_limits_that_cannot_be_told_apart():
    found = pipeline.solve("within", p_within=0.5, exact=False, games=20, kernel="numpy")
    assert re.search(r"cannot tell which of \d+ to \d+ calls is the first", said(found))


def test_a_huge_target_is_saved(cli):
    assert cli("solve", "cards", "mean_calls=1e30", "up_to=2", "report=false")[0] == 0
    assert xr.load_dataset("outputs/latest/results.nc").status == "never"


def test_my_chance_in_the_last_stage_and_in_any():
    keys = {"pattern": "line+blackout", "cards": 8, "games": 300, **SMALL}
    last = pipeline.solve("my_cards", p_my_win=0.7, **keys)
    assert "my chance in the last stage first rises" in said(last)
    curve = pipeline.sweep(my_cards=range(1, 9), **keys).p_my_prize.sel(stage=2).squeeze().values
    found = pipeline.solve("my_cards", p_my_prize=0.7, **keys)
    assert found.least == through_the_whole(curve, 0.7)[0] < last.least
    assert found.at_least == curve[int(found.least) - 1]
    assert found.stderr_at_least > 0


def test_the_price_and_the_players_against_the_night():
    price = pipeline.solve("price", p_loss="5%", programme=NIGHT, players=[30, 300])
    for players in (30, 300):
        found = price.sel(players=players)
        night = pipeline.night(NIGHT, players, price=[float(found.most), float(found.least)])
        assert found.least - found.most == pytest.approx(0.01)
        assert night.p_loss[0] == found.at_most > 0.05 > found.at_least == night.p_loss[1]
    players = pipeline.solve("players", mean_profit=0, programme=NIGHT, price=2)
    assert players.least == pipeline.night(NIGHT, price=2).break_even_players


@pytest.mark.slow
def test_other_keys_the_limit_and_the_target_sweep():
    found = pipeline.solve("cards", p_within=["1/8", 0.5], within=[4, 5], prizes=[1, 3], **SMALL)
    assert found.least.sizes == {"prizes": 2, "p_within": 2, "within": 2}
    one = found.sel(prizes=3, p_within=0.5, within=4)
    cards = [int(one.most), int(one.least)]
    cdf = pipeline.sweep(cards=cards, prizes=3, games=0, **SMALL).exact_cdf.sel(call=4).squeeze()
    assert cdf[0] < 0.5 < cdf[1]


@pytest.mark.slow
def test_a_figure_that_crosses_back_says_so(cli):
    """With more players the jackpot grows likelier, until their money would cover it."""
    rows = "pattern,prize,within,consolation\nfour_corners,500,8,20\n"
    Path("night.csv").write_text(rows)
    _, out, _ = cli("solve", "players", "p_loss=0.1%", "programme=night.csv", "price=2")
    p_loss = pipeline.night("night.csv", range(10, 31), price=2).p_loss
    again = p_loss.players[p_loss > 0.001][0].item()
    assert "With 10 players, the chance of a loss first falls past 0.1%" in out
    assert f"It is back on the other side with {again} players." in " ".join(out.split())


def test_a_target_out_of_reach_says_how_near_one_can_come(cli):
    cli("solve", "cards", "mean_calls=2,80", "pattern=four_corners", "up_to=50", "output=run")
    found = xr.load_dataset("run/results.nc")
    assert list(found.status) == ["never", "never"]
    assert found.least.isnull().all()
    assert list(found.nearest) == [50, 1]
    assert found.at_nearest[1] == pytest.approx(4 * 76 / 5)
    assert "It comes nearest with 1 card, at 60.80 calls." in Path("run/report.html").read_text()


@pytest.mark.slow
def test_a_simulated_answer_is_the_sweeps_and_says_what_it_cannot_tell_apart(cli):
    keys = ["variant=classroom", *SMALL["overrides"], "exact=false", "games=10000", "kernel=numpy"]
    _, out, _ = cli("solve", "cards", "mean_calls=2.6", *keys, "output=run")
    found = xr.load_dataset("run/results.nc")
    swept = pipeline.sweep(cards=range(1, 101), overrides=keys).squeeze()
    mean, error = swept.mean_calls.values, swept.stderr_calls.values
    least, lowest, highest = (through_the_whole(mean + n * error, 2.6)[0] for n in (0, -2, 2))
    assert lowest < highest
    assert (found.least, found.lowest_least, found.highest_least) == (least, lowest, highest)
    assert found.stderr_at_least == error[least - 1]
    assert f"cannot tell which of {lowest} to {highest} cards" in " ".join(out.split())


@pytest.mark.slow
def test_the_range_of_a_simulated_median_holds_the_exact_answer():
    """Each range should miss 1 time in 20 at most, so 7 misses in 40 come 1 time in 300."""
    exact = pipeline.solve("cards", median_calls=30, pattern="four_corners")
    keys = {"pattern": "four_corners", "exact": False, "games": 1000, "seed": range(40)}
    found = pipeline.solve("cards", median_calls=30, **keys)
    assert (found.stderr_at_least > 0).all()
    assert (found.least != exact.least).any()
    for name in ("least", "most"):
        holds = (found[f"lowest_{name}"] <= exact[name]) & (exact[name] <= found[f"highest_{name}"])
        assert holds.sum() > 33


@pytest.mark.slow
def test_the_rounds_share_one_cluster_and_a_stop_leaves_no_answer(monkeypatch):
    opened, open_cluster = [], connect.open_cluster
    monkeypatch.setattr(connect, "open_cluster", lambda *a: opened.append(a) or open_cluster(*a))
    keys = {"mean_calls": 2.2, "exact": False, "games": 200, **SMALL}
    fractions = []
    watching = pipeline.Monitor(lambda progress: fractions.append(progress.fraction))
    pipeline.solve("cards", monitor=watching, **keys)
    assert fractions[-1] > 0.5  # so there was a second round
    assert fractions == sorted(fractions)
    assert len(opened) == 1

    monitor = pipeline.Monitor(lambda _: monitor.stop())
    with pytest.raises(pipeline.SweepInterrupted) as stopped:
        pipeline.solve("cards", monitor=monitor, **keys)
    assert stopped.value.dataset.status == "partial"
    assert stopped.value.dataset.least.isnull()


@pytest.mark.slow
@pytest.mark.parametrize(
    "question",
    [
        "cards p_within=1/8 within=50,60 pattern=four_corners prizes=all",
        "price mean_profit=-5 programme=night.csv",
    ],
)
def test_a_saved_run_repeats(cli, question):
    Path("night.csv").write_text("pattern,prize\nfour_corners,$40\n")
    assert cli("solve", *question.split(), "output=run")[0] == 0
    assert cli("solve", "--config-dir", "run", "output=again")[0] == 0
    xr.testing.assert_equal(*(xr.load_dataset(f"{run}/results.nc") for run in ("run", "again")))
    assert cli("report", "run", "--output", "copy")[0] == 0
    assert Path("copy/report.html").read_text() == Path("run/report.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "solve needs a key and a target"),
        ("card mean_calls=20", "did you mean 'cards'"),
        ("cards medain_calls=20", "did you mean 'median_calls'"),
        ("cards", "needs a target"),
        ("cards mean_calls=20 p_tie=5%", "are both targets"),
        ("cards mean_calls=20 cards=5", "cards is what is solved for"),
        ("cards p_my_win=5% my_cards=${cards}", "${cards} has no value"),
        ("cards mean_calls=20 price=5", "price does not apply to solve cards"),
        ("within mean_calls=20", "within cannot be solved for mean_calls"),
        ("cards p_within=5%", "p_within needs within"),
        ("price p_loss=5%", "add programme=FILE"),
        ("cards p_tie=5", "is not below 100%"),
        ("cards p_tie=1/0", "is not a number"),
        ("cards mean_calls=20 exact=false games=0", "drop games=0"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, words, message):
    status, _, error = cli("solve", *words.split())
    assert status == 2
    assert message in error
    assert not Path("outputs").exists()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("solve my_", ["my_cards", "my_cards=", "my_share="]), ("solve cards p_ti", ["p_tie="])],
)
def test_completion(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("COMP_LINE", f"python -m pipeline {typed}")
    assert sorted(cli("-sc", "query=bash")[1].split()) == offered
