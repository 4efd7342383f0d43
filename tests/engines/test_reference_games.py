"""Stages, prizes, my cards and other callings, against the reference figures."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from helpers import (
    ALPHA,
    DATA,
    KERNELS,
    ROOT,
    Z_LIMIT,
    agree,
    fit,
    fits,
    in_turn,
    my_share,
    plausible,
    scenario,
    wild,
    with_rules,
)

from pipeline.engines.exact import exact_odds, why_not_exact
from pipeline.engines.simulation import simulate
from pipeline.engines.tally import Tally
from pipeline.rules import Calling, Question, Scenario

with (DATA / "reference_games.csv").open() as file:
    ROWS = list(csv.DictReader(file))
each_row = pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['keys']} {row['stage']}")


def read(row):
    """The row's scenario, the place of its stage, and its `other` figures by name."""
    keys = dict(word.split("=") for word in row["keys"].split())
    calling = {"wild_digit": wild("digit"), "odd_even": wild("parity")}.get(keys.pop("calling", ""))
    if order := keys.pop("calling.order", ""):
        calling = in_turn(order)
    keys = {key: int(value) if value.isdigit() else value for key, value in keys.items()}
    other = dict(word.split("=") for word in row["other"].split() if "=" in word)
    figures = {name: float(value) for name, value in other.items()}
    return with_rules(calling=calling, **keys), int(row["stage"] or 1) - 1, figures


@each_row
def test_the_exact_answer(row):
    case, stage, other = read(row)
    game = case.game.stages[stage]
    if row["keys"].endswith("four_corners+line+frame") and stage == 1:
        assert "without that of stage 1" in why_not_exact(game)
        return
    (odds,) = exact_odds(game, [case.cards], case.question)
    tolerance = Z_LIMIT * float(row["stderr"]) if row["stderr"] else 1e-6
    assert odds.mean == pytest.approx(float(row["mean_calls"]), abs=tolerance)
    if row["games"]:
        games = int(row["games"])
        assert plausible(round(float(row["p_tie"]) * games), games, odds.p_tie)
    elif row["p_tie"]:
        assert odds.p_tie == pytest.approx(float(row["p_tie"]), abs=1e-6)
    if "mean_winners" in other:  # whose standard deviation is under 1
        assert abs(odds.mean_winners - other["mean_winners"]) < Z_LIMIT / np.sqrt(games)
    if "p_my_win" in other:
        expected = [other["p_my_win"], other["my_share"]]
        assert [odds.p_my_win, odds.my_share] == pytest.approx(expected, abs=1e-6)
        first_three = [float(word) for word in row["other"].split("=")[-1].split()]
        assert odds.winners_pmf[:3] == pytest.approx(first_three, abs=1e-6)


@pytest.mark.slow
@each_row
def test_the_simulation(row):
    case, stage, other = read(row)
    assert simulate(case, 0, 0, 200, "numpy") == simulate(case, 0, 0, 200, "numba")
    games = 30_000_000 // (case.cards + 20)
    tally = simulate(case, 0, 0, games, "numba").stages[stage]
    error = np.hypot(np.sqrt(tally.variance / games), float(row["stderr"] or 0))
    assert abs(tally.mean - float(row["mean_calls"])) < Z_LIMIT * error
    if row["p_tie"]:
        assert agree(tally.ties, games, float(row["p_tie"]), row)
    counts = {"p_repeat_winner": "repeat_winner", "gap_0": "gap_histogram", "p_my_win": "my_wins"}
    for figure in other.keys() & counts.keys():
        assert agree(tally[counts[figure]][0], games, other[figure], row)
    if "my_share" in other:  # a share lies between 0 and 1, so its variance is under its mean
        share = other["my_share"]
        assert abs(my_share(tally) - share) < Z_LIMIT * np.sqrt(share / games)


@pytest.mark.parametrize("kernel", ["numpy", pytest.param("numba", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "calling", [wild("digit"), Calling((0, 1, 3, 4), wild="parity"), in_turn("OOBNGGGI")]
)
def test_all_the_rules_at_once_fit_the_exact_distributions(kernel, calling):
    case = with_rules(
        "four_corners+x", cards=30, calling=calling, prizes=4, my_cards=3, max_winners=25
    )
    tallies, question = simulate(case, 0, 0, 30_000, kernel).stages, case.question
    for game, tally in zip(case.game.stages, tallies, strict=True):
        assert fits(tally, exact_odds(game, [30], question)[0])
    assert not fits(tallies[-1], exact_odds(case.game, [30], replace(question, my_cards=4))[0])
    assert not fits(tallies[-1], exact_odds(replace(case.game, prizes=3), [30], question)[0])


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("cards", "deck"), [(1, False), (300, False), (7, True), (60, True)])
def test_my_cards_and_max_winners_change_only_what_is_counted(kernel, cards, deck):
    game = scenario(deck=ROOT / "examples" / "cards.csv" if deck else "random", cards=1).game
    plain = simulate(Scenario(game, cards, Question(won_by=True)), 3, 0, 2000, kernel)
    mine = simulate(Scenario(game, cards, Question(1, True, 50)), 3, 0, 2000, kernel)
    assert np.array_equal(mine["winners_histogram"][:19], plain["winners_histogram"][:19])
    differing = {name: plain[name] for name in ("winners_histogram", "my_wins", "my_share")}
    assert Tally({**mine.counts, **differing}) == plain
    if cards == 60:  # the whole deck, so mine is the first in the file
        assert mine["my_wins"][0] == plain["card_wins"][0] > 0
    else:
        assert abs(my_share(mine) - 1 / cards) < Z_LIMIT / np.sqrt(2000 * cards)


@pytest.mark.parametrize("kernel", KERNELS)
def test_part_of_a_deck_is_counted_in_every_stage(kernel):
    deck = scenario(deck=ROOT / "examples" / "cards.csv").game.deck
    case = with_rules("line+x", cards=7, deck=deck, prizes="all", my_cards=2)
    line, x = simulate(case, 0, 0, 20_000, kernel).stages
    assert line["card_wins"].sum() == line["winners"][0] > line.games
    assert fit(x["card_wins"], np.full(60, 1 / 60)) > ALPHA
    assert (x["card_wins"].sum(), x["repeat_winner"][0], x.ties) == (7 * 20_000, 20_000, 0)
    assert my_share(x) == pytest.approx(2 / 7, rel=1e-12)
