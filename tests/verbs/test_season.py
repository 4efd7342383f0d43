"""A season's figures, against every season that can happen, and against the referee's seasons."""

import re
from itertools import product
from math import comb, prod
from pathlib import Path

import numpy as np
import pytest
from files import write
from helpers import Z_LIMIT, referee, scenarios
from reports import terminal_text

import pipeline
from pipeline import InputError
from pipeline.verbs.night.dataset import OF_A_SEASON

# On this grid a card is full by a call independently of the others, whichever balls came.
TINY = {"variant": "classroom", "variant.size": 2, "variant.balls": 12, "free_space": False}
SNOWBALL = {
    "pattern": "line+blackout",
    "prize": "2+$40/20%",
    "within": "5/7",
    "consolation": 1,
    "rises": 2,
    "adds": "30% max 5",
}
TERMS = {"attendance": [0, 2, 5, 5], "price": 4, "costs": 2, **TINY}
NIGHTS = 5


@pytest.fixture(scope="module")
def night(client):
    keys = {"client": client, "checkpoints": None, "kernel": "numpy"}
    return lambda programme, **more: pipeline.night(programme, **keys | more)


def said(dataset):
    return " ".join(terminal_text(dataset).split())


def test_the_reference_season(night):
    write(
        "season.csv",
        "name,pattern,prize,within,consolation,rises,adds\nOpener,line,50\n"
        "Corners,four_corners,100\nSnowball,blackout,500,50,100,1,10%\n",
    )
    keys = {"players": 100, "cards_each": 2, "price": 10, "costs": 300, "nights": 40}
    found = night("season.csv", output="run", **keys)
    names = ["mean_drops", "mean_pot", "mean_carried", "season_profit"]
    figures = [found.sel(game=3)[name].item() for name in names]
    assert figures == pytest.approx([3.15011634, 1508.01757, 509.615734, 13564.5808], rel=1e-8)
    assert not any(found.sel(game=3)[f"stderr_{name}"] for name in names)
    assert found.mean_drops.sel(game=[1, 2]).isnull().all()
    assert "Over 40 nights, there is a profit of 13,564.58 on average." in said(found)
    assert "is won 3.15 times a season, and then pays 1,508.02 on average" in said(found)
    assert 'alt="The cash through the season' in Path("run/report.html").read_text()


def every_season():
    """The chance of each season of SNOWBALL, and its figures. Nobody comes on 1 night in 4."""
    ways = [(0, 0), *product((2, 5), range(3))]  # the players, and the rung that is paid
    for season in product(ways, repeat=NIGHTS):
        chances, cash, pots, offered, waits = [], [0], [], [0], [0]
        waited = added = 0
        for players, rung in season:
            chances.append(TERMS["attendance"].count(players) / 4)
            takings, paid = 4 * players, 0
            if players:
                limits = (min(limit + 2 * waited, 12) for limit in (5, 7))
                by = [0, *(1 - (1 - comb(n, 4) / comb(12, 4)) ** players for n in limits), 1]
                chances.append(by[rung + 1] - by[rung])
                offered.append(40 + added)
                paid = 2 + (40 + added, takings / 5, 1)[rung]
                pots += [40 + added] * (rung == 0)
                waited, added = (waited + 1, added + min(0.3 * takings, 5)) if rung else (0, 0)
            cash.append(cash[-1] + takings - 2 - paid)
            waits.append(0 if players and not rung else waits[-1] + 1)
        yield prod(chances), cash[1:], len(pots), sum(pots), added, max(offered), max(waits)


@pytest.fixture(scope="module")
def listed():
    """The mean of some figures, and the values behind each quantile with their chances."""
    chances, cash, drops, pots, carried, largest, waits = map(
        np.array, zip(*every_season(), strict=True)
    )
    means = {
        "season_profit": chances @ cash[:, -1],
        "mean_cash": chances @ cash,
        "mean_drops": chances @ drops,
        "mean_pot": chances @ pots / (chances @ drops),
        "mean_carried": chances @ carried,
        "p_season_loss": chances @ (cash[:, -1] < -1e-9),
    }
    quantiles = {
        "reserve": (0.99, -cash.min(axis=1).clip(max=0)),
        "p99_pot": (0.99, largest),
        "p99_wait": (0.99, waits),
        "p1_cash": (0.01, cash),
        "p99_cash": (0.99, cash),
    }
    return chances, means, quantiles


def test_each_figure_is_that_of_every_season_that_can_happen(night, listed):
    chances, means, quantiles = listed
    found, seasons = night([SNOWBALL], nights=NIGHTS, **TERMS), 20_000
    assert {name.removeprefix("stderr_") for name in OF_A_SEASON} == {"night", *means, *quantiles}
    for name, value in means.items():
        error = np.sqrt(value * (1 - value) / seasons) if name == "p_season_loss" else 0
        assert found[f"stderr_{name}"].values == pytest.approx(error, rel=0.05), name
        assert found[name].values == pytest.approx(value, abs=Z_LIMIT * error + 1e-9), name
    margin = Z_LIMIT * np.sqrt(0.99 * 0.01 / seasons)
    for name, (share, values) in quantiles.items():
        assert np.all(chances @ (values < found[name].values - 1e-5) < share + margin), name
        assert np.all(chances @ (values < found[name].values + 1e-5) > share - margin), name
        assert np.all(found[f"stderr_{name}"] > 0), name


@pytest.mark.slow
def test_the_errors_of_simulated_seasons_match_their_scatter(night, listed):
    _, means, _ = listed
    found = night([SNOWBALL], nights=NIGHTS, exact=False, games=400, seed=range(40), **TERMS)
    for name in ("season_profit", "mean_drops", "mean_pot", "mean_carried", "p_season_loss"):
        z = (found[name] - means[name]) / found[f"stderr_{name}"]
        # For 40 normal values, each of these fails less than once in 10,000 times.
        assert abs(z.mean()) < 0.65, name
        assert 0.55 < z.std() < 1.5, name
    assert 0.5 < found.reserve.std() / found.stderr_reserve.mean() < 2


@pytest.mark.parametrize("exact", [True, False])
def test_a_season_of_one_night_is_that_night(night, exact):
    keys = {"exact": exact, "games": 300, **TERMS}
    alone, season = night([SNOWBALL], **keys), night([SNOWBALL], nights=1, **keys)
    assert season.season_profit.item() == pytest.approx(alone.mean_profit.item())
    assert season.p_season_loss == alone.p_loss == season.p_loss
    assert season.mean_drops.item() == pytest.approx(0.75 * alone.p_jackpot.item())
    assert (season.stderr_season_profit > 0) != exact
    assert "Game 1 starts afresh. Later nights pay more" in said(alone)


def test_a_jackpot_that_does_not_roll_over_makes_so_many_nights_added_up(night):
    found = night([SNOWBALL | {"rises": 0, "adds": 0}], nights=[3, 30], games=0, **TERMS)
    assert found.season_profit.values == pytest.approx((found.nights * found.mean_profit).values)
    assert found.mean_pot.values.ravel() == pytest.approx([40, 40])
    assert not found.mean_carried.any()
    assert found.reserve.isnull().all()  # no season is drawn with games=0


def test_what_is_certain_is_exact(night):
    found = night([{"pattern": "blackout", "prize": 9}], players=2, price=[4, 5], nights=10, **TINY)
    assert found.reserve.values.tolist() == [10, 0]
    assert found.p_season_loss.values.tolist() == [1, 0]
    assert not (found.stderr_reserve + found.stderr_p_season_loss).any()
    assert "No such season ends with a loss. It needs no reserve." in said(found.sel(price=5))


def test_what_is_added_can_make_a_loss_though_every_night_covers_the_first_pot(night):
    jackpot = {"pattern": "blackout", "prize": 10, "within": 8, "adds": 30}
    found, drops = night([jackpot], players=1, price=10, nights=2, **TINY), 70 / 495
    assert (found.p_loss, found.reserve) == (0, 20)
    assert abs(found.p_season_loss - (1 - drops) * drops) < Z_LIMIT * found.stderr_p_season_loss


def test_a_season_to_which_nobody_comes_is_certain(night):
    found = night([SNOWBALL], players=0, costs=3, nights=4, **TINY)
    assert "Every such season ends with a loss. A reserve of $12 at" in said(found)


def test_a_wait_counts_the_nights_on_which_nobody_came(night):
    never = {"pattern": "blackout", "prize": 9, "within": 3}
    assert night([never], attendance=[0, 0, 2], nights=30, **TINY).p99_wait == 30


def test_a_risen_limit_that_no_simulated_game_met_is_as_likely_as_the_first(night):
    keys = TINY | {"variant.balls": 30, "players": 1, "nights": 2, "games": 100, "exact": False}
    found = night([{"pattern": "blackout", "prize": 9, "within": 4, "rises": 1}], **keys)
    assert found.mean_drops.item() == pytest.approx(2 / comb(30, 4))


def test_a_jackpot_that_no_simulated_game_won_is_not_called_impossible(night):
    """No card is full by call 3, and the risen limit of 4 is met once in 27,405 games."""
    keys = TINY | {"variant.balls": 30, "players": 1, "nights": 2, "games": 100, "exact": False}
    found = night([{"pattern": "blackout", "prize": "Ham", "within": 3, "rises": 1}], **keys)
    assert found.mean_drops == 0
    assert 0.005 < found.stderr_mean_drops < 0.02  # one game's worth
    assert re.search(r"is won less than once in \d\d seasons\. It may go unwon", said(found))
    assert "The season's averages stand on those games" in said(found)


def test_a_prize_in_words_has_no_pot(night):
    found = night([{"pattern": "blackout", "prize": "Ham", "within": 12}], nights=3, **TINY)
    assert "is won 3.00 times a season. " in said(found)


def test_few_games_still_give_enough_seasons_for_a_reserve(night):
    """The one night loses 90 with a chance of 15/495, which a dozen seasons would seldom show."""
    keys = {"players": 1, "price": 10, "nights": 1, "games": 3, "seed": range(5), **TINY}
    assert (night([{"pattern": "blackout", "prize": 100, "within": 6}], **keys).reserve == 90).all()


def test_a_reserve_on_the_edge_of_99_in_100_says_how_rough_it_is(night):
    """The one night loses 90 with a chance of 5/495, so seeds differ on whether it needs one."""
    keys = {"players": 1, "price": 10, "nights": 1, "games": 500, "seed": range(6), **TINY}
    found = night([{"pattern": "blackout", "prize": 100, "within": 5}], **keys)
    assert "is rough, and may be off by 45" in said(found.isel(seed=found.reserve.argmax("seed")))
    assert "In about 99 seasons of 100" in said(found.isel(seed=found.reserve.argmin("seed")))


def test_the_price_that_solve_finds_is_the_first_that_a_season_allows(night, client):
    keys = {"nights": 10, "players": 4, "games": 500, **TINY}
    programme = [SNOWBALL | {"pattern": "blackout", "prize": "$40/20%"}]
    price = pipeline.solve("price", p_season_loss="5%", programme=programme, client=client, **keys)
    found = night(
        programme, price=[round(price.least.item() - 0.01, 2), price.least.item()], **keys
    )
    assert found.p_season_loss[0] > 0.05 >= found.p_season_loss[1] == price.at_least
    with pytest.raises(InputError, match="reserve needs nights"):
        pipeline.solve("price", reserve=100, programme=programme)


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"nights": 1001}, "use at most 1,000"), ({"nights": range(1, 400)}, "limit is 50,000")],
)
def test_too_many_nights_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        pipeline.night([SNOWBALL], **keys)


@pytest.mark.slow
def test_whole_seasons_played_by_the_referee(night):
    """Two grids, a wild number, two jackpots of which one is a ladder, and past nights' money."""
    small = {"variant": "classroom", "variant.size": 3, "variant.balls": 14, "free_space": False}
    speed = {"variant": "speed30", "calling": "wild_digit"}
    programme = [
        {"pattern": "x or plus", "prize": "10% min 2", "price": 1},
        {"pattern": "corners", "prize": "30/8", "within": "5/7", "consolation": 1}
        | {"rises": 1, "adds": "20%"},
        {"pattern": "corners then line", "prize": "1+25", "within": 8, "rises": 3, "adds": 2}
        | {"cards_each": 1, **speed},
    ]
    past, nights, seasons = [(0, 0, 0), (2, 3, 14), (3, 5, 26), (3, 5, 22)], 6, 1200
    attendance = [dict(zip(("players", "cards", "takings"), each, strict=True)) for each in past]
    found = night(programme, attendance=attendance, costs=4, nights=nights, **small)

    corners = scenarios(pattern="corners", **small)[-1].game
    staged = scenarios(pattern="corners+line", **speed)[-1].game
    random = np.random.default_rng(4)

    def speed_card():
        return np.array([10 * at + random.permutation(10)[:3] + 1 for at in range(3)]).T.ravel()

    cash = np.zeros((seasons, nights))
    drops, pots, carried, waited, unwon, longest, largest = np.zeros((7, seasons, 2))
    for season, number in np.ndindex(cash.shape):
        players, cards, takings = past[random.integers(len(past))]
        takings += players
        cash[season, number] = takings - 4
        unwon[season] += 1
        if not players:
            longest[season] = np.maximum(longest[season], unwon[season])
            continue
        hands = [random.permutation(14)[:9] + 1 for _ in range(cards)]
        (first,) = referee(corners, hands, random.permutation(14) + 1)
        hands = [speed_card() for _ in range(players)]
        _, second = referee(staged, hands, random.permutation(30) + 1)
        late = first.calls - waited[season, 0]
        won = np.array([late <= 5, second.calls <= 8 + 3 * waited[season, 1]])
        pot = carried[season] + [30, 25]
        lesser = 0 if won[0] else 8 if late <= 7 else 1
        cash[season, number] -= max(takings / 10, 2) + 1 + pot @ won + lesser
        drops[season] += won
        pots[season] += won * pot
        carried[season] = ~won * (carried[season] + [takings / 5, 2])
        waited[season] = ~won * (waited[season] + 1)
        unwon[season] *= ~won
        longest[season], largest[season] = np.maximum(
            [longest[season], largest[season]], [unwon[season], pot]
        )

    cash, jackpots = cash.cumsum(axis=1), found.sel(game=[2, 3])
    mean_pot = pots.sum(axis=0) / drops.sum(axis=0)
    samples = {
        "mean_cash": cash,
        "p_season_loss": cash[:, -1] < -1e-9,
        "mean_drops": drops,
        "mean_carried": carried,
        "mean_pot": mean_pot + (pots - mean_pot * drops) / drops.mean(axis=0),
    }
    for name, sample in samples.items():
        error = np.hypot(sample.std(axis=0) / seasons**0.5, jackpots[f"stderr_{name}"].values)
        assert np.all(abs(jackpots[name].values - sample.mean(axis=0)) < Z_LIMIT * error), name
    for name, sample in {
        "reserve": -cash.min(axis=1),
        "p99_pot": largest,
        "p99_wait": longest,
    }.items():
        low, high = np.quantile(sample, [0.97, 1], axis=0)
        assert np.all((low <= jackpots[name].values) & (jackpots[name].values <= high)), name
    assert (jackpots.stderr_mean_drops > 0).values.tolist() == [False, True]
