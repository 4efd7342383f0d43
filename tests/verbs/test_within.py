"""`within` from the keys to the dataset, the table and a join, and the errors of other figures."""

import re

import numpy as np
import pytest
import xarray as xr
from helpers import DATA, same_counts

import pipeline
from pipeline.results.chances import Chance
from pipeline.views.answer import findings
from pipeline.views.points import Points
from pipeline.views.table import tabulate

STRIPS = {"variant": "uk90", "deck": "strips", "pattern": "full_house"}


@pytest.fixture
def run(sweep):
    return lambda **keys: sweep(**{"games": 1000, "kernel": "numpy"} | keys)


def test_a_jackpot_among_random_cards_is_exact(run):
    found = run(cards=100, my_cards=6, pattern="blackout", within=55, games=0).squeeze()
    at_limit = found.sel(call=55)
    assert at_limit.p_within.item() == pytest.approx(0.00960312312, rel=1e-8)
    assert at_limit.winners_within.item() == pytest.approx(1.00151685, rel=1e-8)
    assert at_limit.p_my_win_within.item() == pytest.approx(0.000577017181, rel=1e-8)
    assert (at_limit.stderr_within, found.p_within.count()) == (0, 1)


def test_a_deck_gets_its_chance_however_rare(run):
    deck = DATA / "cards" / "by_column.csv"
    found = run(deck=deck, cards="all", pattern="blackout", within=35).squeeze().sel(call=35)
    assert found.p_within.item() == pytest.approx(9.71094524e-11, rel=1e-4)  # by Bonferroni
    assert 0 < found.stderr_within < 0.01 * found.p_within


def test_a_seventh_ticket_adds_to_the_chance_and_twelve_have_the_right_limit(run):
    found = run(**STRIPS, cards=[6, 7, 12], within=38, games=10_000)
    six, seven, _ = found.p_within.sel(call=38).squeeze().values
    assert seven == pytest.approx(six * 7 / 6, rel=1e-3)
    assert pipeline.to_frame(found).limit_1_in_100.tolist()[-1] == 58


def test_within_changes_no_count_and_follows_from_the_seed(run):
    plain, one, again, other = (
        run(**STRIPS, cards=12, **keys)
        for keys in [{}, {"within": 75}, {"within": 75}, {"within": 75, "seed": 1}]
    )
    assert same_counts(plain, one)
    assert one.p_within.sum() == again.p_within.sum() != other.p_within.sum()


def test_the_figures_survive_a_join_and_a_resumed_run(run):
    keys = STRIPS | {"within": 40, "my_cards": 6, "checkpoints": "kept"}
    parts = [run(cards=cards, **keys) for cards in (7, 12)]
    names = [name for name in parts[0].data_vars if "within" in name]
    xr.testing.assert_equal(pipeline.combine(parts)[names], run(cards=[7, 12], **keys)[names])


def test_pooled_seeds_have_a_smaller_error(run):
    parts = [run(**STRIPS, cards=12, within=75, seed=seed) for seed in (0, 1)]
    pooled = pipeline.combine(parts, pool_seeds=True)
    chances = [part.p_within.sum().item() for part in parts]
    assert min(chances) < pooled.p_within.sum() < max(chances)
    ratio = pooled.stderr_within.sum() / parts[0].stderr_within.sum()
    assert ratio.item() == pytest.approx(0.5**0.5, rel=0.1)


def test_a_win_that_no_game_met_is_not_called_impossible(run):
    found = run(pattern="blackout", calling="wild_digit", within=30, games=10_000, exact=False)
    assert "0 of 10,000 (under 1 in 3,300)" in str(tabulate(found))
    assert found.stderr_within.sel(call=30).item() > 0


def test_my_few_plain_wins_are_given_as_a_count_and_for_every_limit(run):
    keys = {"pattern": "blackout", "calling": "wild_digit", "exact": False}
    found = run(cards=4, my_cards=4, within=[30, 52], games=3000, **keys)
    assert re.fullmatch(r"\d+ of 3,000 \(.* to .*\)", tabulate(found).columns["I win by 52"][0])
    (mine,) = (each for each in findings(Points.of(found)) if each.heading == "My jackpot")
    assert re.findall(r"by call (\d+)", mine.items[0][1]) == ["30", "52"]


def test_simulated_ties_are_marked_where_no_exact_figure_stands_beside_them(run):
    one_strip, more = tabulate(run(**STRIPS, cards=[6, 60])).columns["ties"]
    assert (one_strip, more[0]) == ("0.00%", "~")


def test_standard_errors_match_the_spread_over_seeds(run):
    found = run(cards=20, my_cards=5, pattern="line+x", seed=range(60), games=400, exact=False)
    for name in ("p_tie", "mean_winners", "p_my_win", "mean_gap", "p_repeat_winner"):
        figure, error = (found[each].sel(stage=2) for each in (name, f"stderr_{name}"))
        assert 0.6 < (figure.std(ddof=1) / error.mean()).item() < 1.5, name


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (Chance(0), "0%"),
        (Chance(1 / 492_053, 1e-8), "about 1 in 492,000 (1 in 497,000 to 1 in 487,000)"),
        (Chance(0.12345, 0.003), "about 12.3% (11.8% to 12.9%)"),
        (Chance(2 / 94_848, 1.5e-5, 94_848), "2 of 94,848 (1 in 170,000 to 1 in 13,000)"),
        (Chance(1, 1e-3, 1000), "1,000 of 1,000 (over 99.7%)"),
        (Chance(0.99999, 0.001), "nearly 100% (99.8% to 100%)"),
        (Chance(np.nan), ""),
    ],
)
def test_a_chance_has_only_the_digits_that_it_earned(chance, words):
    assert chance.in_words() == words
