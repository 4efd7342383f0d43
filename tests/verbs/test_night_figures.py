"""Every variable of `night`, worked out another way.

Cards of 2 × 2 are few enough to list, so every night that can happen is listed with its chance.
The standard errors of simulated figures follow from the variances in that list.
"""

from collections import defaultdict
from functools import cache
from itertools import combinations, product
from math import comb, prod
from typing import NamedTuple

import numpy as np
import pytest
from helpers import Z_LIMIT, referee, scenario
from scipy import stats

import pipeline

BALLS, ATTENDANCE = 6, [0, 1, 3, 3, 3]
GRID = {"variant": "classroom", "variant.size": 2, "variant.balls": BALLS, "free_space": False}
NIGHTS = 5000
EACH, PRICE, COSTS, SECONDS, PAUSE = 2, 5, 1, 30, 15
TERMS = {"cards_each": EACH, "price": PRICE, "costs": COSTS, "seconds": SECONDS, "pause": PAUSE}
PROGRAMME = [
    {"name": "Two parts", "pattern": "line+blackout", "prize": "1+20%"},
    {"minutes": 2},
    {"pattern": "blackout", "prize": 9, "within": 4},
    {"pattern": "line", "prize": "50%", "within": 2, "consolation": 1},
]
# The chances that one card has the first four balls, and that it has the first two.
FULL_BY_CALL_4, LINE_BY_CALL_2 = 1 / comb(BALLS, 4), comb(4, 2) / comb(BALLS, 2)
TEXTS = {
    "status": "done",
    "reason": "",
    "game_name": ["Two parts", "Break", "Game 2", "Game 3"],
    "game_pattern": ["line+blackout", "", "blackout", "line"],
    "game_prize": [
        "1 + 20% of the takings",
        "",
        "9 within 4 calls",
        "50% of the takings within 2 calls, or else 1",
    ],
    "game_goal": ["line, then blackout", "", "blackout", "line"],
    "game_variant": ["classroom", "", "classroom", "classroom"],
    "largest_crowd": 100_000,
    # test_hall.py has games with their own rules, and test_season.py those that roll over.
    "game_rules": ["", "", "", ""],
    "game_rollover": ["", "", "", ""],
    "game_price": [0, 0, 0, 0],
    "game_gifts": ["", "", "", ""],  # test_night.py has prizes in words
}
ERRORS = {
    "stderr_minutes": "mean_minutes",
    "stderr_profit": "mean_profit",
    "stderr_p_loss": "p_loss",
    "stderr_p_any_win": "p_any_win",
    "stderr_mean_winnings": "mean_winnings",
    "stderr_game_minutes": "game_minutes",
    "stderr_game_payout": "game_payout",
    "stderr_p_jackpot": "p_jackpot",
}
CROWDS = ["break_even_players", "loss_again_players"]


class Outcome(NamedTuple):
    """One way for an item of the programme to go, as the house and the first player see it."""

    minutes: float
    payout: float = 0
    in_time: float = np.nan
    my_winnings: float = 0


def calls_of_each_card():
    """For each card, the calls that give it a line and a blackout if the balls come in order.

    Any two cells of this grid are a line, so it does not matter how a card's numbers are laid out.
    """
    balls = range(1, BALLS + 1)
    game = scenario(pattern="line", **GRID).game, scenario(pattern="blackout", **GRID).game
    return [
        [referee(each, [card], balls)[0].calls for each in game] for card in combinations(balls, 4)
    ]


def outcomes_of_each_item(players):
    """The chance of each outcome, from every deal of the players' cards."""
    kinds, counts = np.unique(calls_of_each_card(), axis=0, return_counts=True)
    deals = np.array(list(product(range(len(kinds)), repeat=players * EACH)))
    chances = (counts / counts.sum())[deals].prod(axis=1)
    won_at = kinds[deals]  # (deal, card, pattern)
    ended_at = won_at.min(axis=1)
    wins = won_at == ended_at[:, None]
    my_part = wins[:, :EACH].sum(axis=1) / wins.sum(axis=1)
    ways, way_of_deal = np.unique(np.hstack([ended_at, my_part]), axis=0, return_inverse=True)

    def minutes(calls, claims):
        return (calls * SECONDS + claims * PAUSE) / 60

    takings, items = players * PRICE, [defaultdict(float) for _ in PROGRAMME]
    for way, chance in zip(ways, np.bincount(way_of_deal.ravel(), chances), strict=True):
        line, full, my_line, my_full = way
        share, jackpot, pot = takings / 5, 9 * (full <= 4), takings / 2 if line <= 2 else 1
        outcomes = [
            Outcome(minutes(full, 2), 1 + share, my_winnings=my_line + share * my_full),
            Outcome(2),
            Outcome(minutes(full, 1), jackpot, full <= 4, jackpot * my_full),
            Outcome(minutes(line, 1), pot, line <= 2, pot * my_line),
        ]
        for item, outcome in zip(items, outcomes, strict=True):
            item[outcome] += chance
    return items


def quantile(values, chances, share):
    order = np.argsort(values)
    return values[order][np.cumsum(chances[order]) >= share * chances.sum()][0]


@cache
def every_night():
    """The players and the chance of each night that is held, and its outcomes, (night, item)."""
    rows = [
        (
            players,
            ATTENDANCE.count(players) / len(ATTENDANCE) * prod(chance for _, chance in night),
            [outcome for outcome, _ in night],
        )
        for players in set(ATTENDANCE) - {0}
        for night in product(*(item.items() for item in outcomes_of_each_item(players)))
    ]
    players, chances, outcomes = map(np.array, zip(*rows, strict=True))
    return players, chances, Outcome(*outcomes.transpose(2, 0, 1))


@cache
def listed_figures():
    players, chances, (minutes, payouts, in_time, winnings) = every_night()
    starts = minutes.cumsum(axis=1) - minutes

    def if_held(values):
        return np.average(values, axis=0, weights=chances)

    # The night on which nobody comes is added for the figures of the whole night.
    all_chances, lengths = np.append(chances, 1 - chances.sum()), np.append(minutes.sum(axis=1), 0)
    profits = np.append(players * PRICE - payouts.sum(axis=1), 0) - COSTS
    return {
        "mean_minutes": all_chances @ lengths,
        "median_minutes": quantile(lengths, all_chances, 0.5),
        "p90_minutes": quantile(lengths, all_chances, 0.9),
        "mean_players": np.mean(ATTENDANCE),
        "mean_takings": np.mean(ATTENDANCE) * PRICE,
        "mean_payout": chances @ payouts.sum(axis=1),
        "mean_profit": all_chances @ profits,
        "p_loss": all_chances @ (profits < 0),
        "p_any_win": if_held(winnings.any(axis=1)),
        "mean_winnings": if_held(winnings.sum(axis=1)),
        "median_start": [quantile(each, chances, 0.5) for each in starts.T],
        "p90_start": [quantile(each, chances, 0.9) for each in starts.T],
        "game_minutes": if_held(minutes),
        "game_payout": if_held(payouts),
        "p_jackpot": if_held(in_time),
    }


def error_of_a_jackpot(cards, one_card, games):
    """Forced games estimate the chance that N > 0 cards win in time by the mean of E[N] / N."""
    winners = np.arange(1, cards + 1)
    chances = stats.binom(cards, one_card).pmf(winners)
    return np.sqrt((cards * one_card * (chances / winners).sum() - chances.sum() ** 2) / games)


def listed_errors():
    """With exact=false, each crowd plays its share of the nights, and the variances add."""
    players, chances, (minutes, payouts, in_time, winnings) = every_night()
    held, profits = chances.sum(), players * PRICE - COSTS - payouts.sum(axis=1)
    # Figures of the nights that are held are scaled to count as much as those of all the nights.
    of_jackpots = {
        "stderr_profit": profits,
        "stderr_p_loss": profits < 0,
        "stderr_mean_winnings": winnings.sum(axis=1) / held,
        "stderr_game_payout": payouts / held,
        "stderr_p_jackpot": in_time / held,
    }

    def mean(values, nights):
        return np.average(values[nights], axis=0, weights=chances[nights])

    variances = defaultdict(float)
    for crowd in set(players):
        nights = players == crowd
        weight = chances[nights].sum()
        games = NIGHTS * weight
        spread = mean((minutes - mean(minutes, nights)) ** 2, nights)
        variances["stderr_minutes"] += weight**2 * spread.sum() / games
        variances["stderr_game_minutes"] += (weight / held) ** 2 * spread / games
        for item, one_card in ((2, FULL_BY_CALL_4), (3, LINE_BY_CALL_2)):
            error, won = error_of_a_jackpot(crowd * EACH, one_card, games), in_time[:, item] == 1
            for name, values in of_jackpots.items():
                effect = mean(values, nights & won) - mean(values, nights & ~won)
                variances[name] += (weight * effect * error) ** 2
    return {name: np.sqrt(variance) for name, variance in variances.items()}


@pytest.fixture(scope="module")
def night(client):
    keys = {"attendance": ATTENDANCE, "kernel": "numpy", "checkpoints": None, **TERMS, **GRID}
    return lambda **more: pipeline.night(PROGRAMME, client=client, **keys, **more)


@pytest.fixture(scope="module")
def exact_night(night):
    return night()


def test_every_variable_is_worked_out_in_this_file(exact_night):
    crowds = [*CROWDS, *(f"stderr_{name}" for name in CROWDS)]
    with_their_own_tests = {*crowds, "stderr_p_any_win", "game_shapes"}
    listed = {*listed_figures(), *listed_errors(), *TEXTS}
    assert set(exact_night.data_vars) == listed | with_their_own_tests


def test_the_exact_figures_are_those_of_every_night_that_can_happen(exact_night):
    for name, value in listed_figures().items():
        # A player's chance is simulated, since the first game has two prizes.
        allowed = Z_LIMIT * exact_night.stderr_p_any_win.item() if name == "p_any_win" else 1e-9
        assert exact_night[name].values == pytest.approx(value, abs=allowed, nan_ok=True), name
    assert [name for name in ERRORS if (exact_night[name] > 0).any()] == ["stderr_p_any_win"]


def test_the_programme_is_kept_in_words_and_drawings(exact_night):
    assert {name: exact_night[name].values.tolist() for name in TEXTS} == TEXTS
    two_parts, pause, blackout, line = exact_night.game_shapes.values
    assert (two_parts, pause) == (f"{line}\n\n\n{blackout}", "")
    cells = [
        [drawing.count("X") for drawing in each.split("\n\n")[1:]] for each in (blackout, line)
    ]
    assert cells == [[4], [2, 2, 2]]


def test_simulated_figures_have_the_errors_of_their_games_and_are_within_them(night):
    found = night(exact=False, games=NIGHTS)
    for name, error in listed_errors().items():
        assert found[name].values == pytest.approx(error, rel=0.15, abs=1e-9, nan_ok=True), name
    for error, name in ERRORS.items():
        gap = abs(found[name] - listed_figures()[name])
        assert not (gap > Z_LIMIT * found[error] + 1e-9).any(), name
        assert (found[name].isnull() == np.isnan(listed_figures()[name])).all(), name


def test_a_players_simulated_chance_counts_only_wins_in_time(client):
    programme = [
        {"pattern": "blackout", "prize": 9, "within": 4},
        {"pattern": "line", "prize": 9, "within": 2},
    ]
    keys = {"players": 3, "games": NIGHTS, "exact": False, "kernel": "numpy", **GRID}
    found = pipeline.night(programme, client=client, **keys)
    # No card can win sooner than these limits, so the three players' wins are independent.
    wins = np.array([FULL_BY_CALL_4, LINE_BY_CALL_2])
    errors = np.sqrt(wins * (1 - wins) / (3 * NIGHTS))
    error = np.hypot(*(errors * (1 - wins[::-1])))
    assert found.stderr_p_any_win.item() == pytest.approx(error, rel=0.1)
    assert abs(found.p_any_win - (1 - prod(1 - wins))) < Z_LIMIT * error


# With more balls a jackpot is rare. On this grid each card is as likely as another to be full by
# a call, whichever balls came, so a jackpot's chance among any crowd has a closed form.
MANY_BALLS = 30
RARE = GRID | {"variant.balls": MANY_BALLS}


def profit_of_each_crowd(programme, price, costs, cards_each):
    """The mean profit with 1, 2, ... players."""
    players = np.arange(1, 100_001)
    takings = players * price

    def money(prize):
        return takings * float(prize[:-1]) / 100 if isinstance(prize, str) else prize

    profit = takings - costs
    for row in programme:
        one_card = comb(row["within"], 4) / comb(MANY_BALLS, 4)
        chance = 1 - (1 - one_card) ** (players * cards_each)
        profit = profit - chance * money(row["prize"]) - (1 - chance) * money(row["consolation"])
    return profit


def crowds_by_scanning(profit):
    """The first crowd that breaks even, and the next that does not."""
    players, loses = np.arange(1, len(profit) + 1), profit < -1e-9
    first = next(iter(players[~loses]), np.nan)
    return [first, next(iter(players[loses & (players > first)]), np.nan)]


def random_jackpot(random):
    amounts = sorted(random.choice([0, 20, 200, 3000], 2).tolist())
    shares = [f"{share}%" for share in sorted(random.choice([5, 30, 60, 95], 2))]
    prize, consolation = ((amounts, shares)[random.integers(2)][place] for place in (1, 0))
    within = int(random.integers(4, 13))
    return {"pattern": "blackout", "prize": prize, "within": within, "consolation": consolation}


@pytest.mark.slow
def test_the_crowds_that_break_even_and_lose_again_are_those_that_a_scan_finds(client):
    random, seen = np.random.default_rng(1), set()
    for _ in range(25):
        programme = [random_jackpot(random) for _ in range(random.integers(1, 4))]
        terms = {"price": 3, "costs": int(random.choice([0, 40])), "cards_each": 2}
        found = pipeline.night(programme, client=client, **terms, **RARE)
        expected = crowds_by_scanning(profit_of_each_crowd(programme, **terms))
        np.testing.assert_equal([found[name].item() for name in CROWDS], expected, str(programme))
        errors = [found[f"stderr_{name}"].item() for name in CROWDS]
        np.testing.assert_equal(errors, np.multiply(expected, 0))
        seen.add(np.isfinite(expected).sum())
    assert seen == {0, 1, 2}


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.slow
def test_the_error_of_such_a_crowd_is_that_of_the_profit_over_its_slope(client, exact):
    programme = [{"pattern": "blackout", "prize": "100%", "within": 10, "consolation": 0}]
    terms, games = {"price": 3, "costs": 90, "cards_each": 1}, 2000
    keys = {"players": 1, "exact": exact, "games": games, "kernel": "numpy"}
    found = pipeline.night(programme, client=client, **keys, **terms, **RARE)
    profit = profit_of_each_crowd(programme, **terms)
    for name, players in zip(CROWDS, crowds_by_scanning(profit), strict=True):
        chance_error = error_of_a_jackpot(players, comb(10, 4) / comb(MANY_BALLS, 4), games)
        slope = abs(profit[players] - profit[players - 1])
        error = 0 if exact else players * terms["price"] * chance_error / slope
        assert found[f"stderr_{name}"].item() == pytest.approx(error, rel=0.3), name
        assert abs(found[name] - players) <= Z_LIMIT * error + (not exact), name
