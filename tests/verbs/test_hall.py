"""A programme as halls write it: games with their own rules, ladders, floors and caps."""

import re
from math import comb
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from files import write
from reports import terminal_text

import pipeline
from pipeline import InputError
from pipeline.formats.programmes import time_of_day

TWO_GRIDS = [
    {"name": "Opener", "pattern": "corners", "prize": 25, "variant": "75-ball", "cards_each": 3},
    {
        "name": "Jackpot",
        "pattern": "full house",
        "prize": "500/200",
        "within": "48/52",
        "consolation": 60,
        "variant": "90 ball",
        "cards_each": 6,
        "price": 2,
    },
]
# On this grid a card is full by a call independently of the others, whichever balls came.
TINY = {"variant": "classroom", "variant.size": 2, "variant.balls": 30, "free_space": False}


def full_by(call, cards):
    return 1 - (1 - comb(call, 4) / comb(30, 4)) ** cards


@pytest.fixture
def night(client):
    return lambda programme, **keys: pipeline.night(programme, client=client, **keys)


def said(dataset):
    return " ".join(terminal_text(dataset).split())


def test_the_reference_ladder(night):
    write("ladder.csv", "pattern,prize,within,consolation\ncoverall,$800/$400/$150,51/53/55,$60")
    found = night("ladder.csv", players=60, cards_each=3)
    assert found.mean_payout.item() == pytest.approx(63.5459515, rel=1e-8)
    assert found.game_prize.item() == (
        "$800 within 51 calls, $400 within 53, $150 within 55, or else $60"
    )


@pytest.mark.parametrize(
    ("prize", "within"), [("90/50%/10", "8/10/13"), ("10 / 50% / 90", "13 / 10 / 8 calls")]
)
def test_the_first_limit_that_is_met_pays(night, prize, within):
    programme = [{"pattern": "blackout", "prize": prize, "within": within}]
    found = night(programme, players=range(1, 41), price=2, costs=13, cards_each=3, **TINY)
    players = found.players.values
    first, second, third = (full_by(call, 3 * players) for call in (8, 10, 13))
    chances = np.array([first, second - first, third - second, 1 - third])
    profits = (
        2 * players - 13 - np.array([90 + 0 * players, players, 10 + 0 * players, 0 * players])
    )
    assert found.mean_profit.values == pytest.approx((chances * profits).sum(axis=0))
    assert found.p_loss.values == pytest.approx((chances * (profits < 0)).sum(axis=0))
    assert found.p_jackpot.values.ravel() == pytest.approx(first)
    assert found.p_any_win.sel(players=1).item() == pytest.approx(third[0])
    assert (found.break_even_players == players[found.mean_profit >= 0][0]).all()


@pytest.mark.parametrize(
    ("prize", "paid"),
    [
        ("4% min $12", [12, 24, 80]),
        ("4% of the takings, at most $50", [8, 24, 50]),
        ("4% (min. 12, max. 50)", [12, 24, 50]),
    ],
)
def test_a_share_keeps_to_its_floor_and_its_cap(night, prize, paid):
    found = night(
        [{"pattern": "blackout", "prize": prize}], players=[20, 60, 200], price=10, **TINY
    )
    assert found.mean_payout.values == pytest.approx(paid)
    assert (found.break_even_players == (2 if "12" in prize else 1)).all()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"prize": "8/4", "within": 50}, "2 of the prizes and 1 of the limits"),
        ({"prize": "8", "within": "50/52"}, "1 of the prizes and 2 of the limits"),
        ({"prize": "50/50"}, "no limits; write the prizes of stages as 20.50, a share as 50%"),
        ({"prize": "40/20%", "within": "50/52"}, "could be read two ways"),
        ({"prize": "Winner takes all"}, "is not an amount"),
        ({"prize": "Half the entry fees"}, "is not an amount"),
        ({"prize": "Based on attendance"}, "is not an amount"),
        ({"prize": "4/8", "within": "50/52"}, "pays more for a later win"),
        ({"prize": "8/4", "within": "50/50"}, "one limit twice"),
        ({"prize": "8/4", "within": "50/80"}, "50/80 is past the last of the 75 balls"),
        ({"prize": "4% min 20 max 10"}, "has a floor above its cap"),
        ({"prize": "4% min 5%"}, "is not an amount"),
        ({"prize": 8, "rises": 1}, "only a jackpot rises or grows"),
        ({"prize": 8, "within": 50, "adds": "Hamper"}, "is not an amount"),
        ({"price": 8}, "has prices, but no prizes"),
        ({"variant": "uk90", "calling": "cyclic"}, "row 1: calling cyclic: it goes by columns"),
        ({"variant": "uk9"}, "row 1: variant 'uk9' not found; did you mean 'uk90'"),
    ],
)
def test_a_row_that_cannot_be_played_as_written_is_refused(cells, message):
    with pytest.raises(InputError, match=message):
        pipeline.night([{"pattern": "blackout"} | cells])


@pytest.mark.parametrize(
    "own",
    [
        {"variant": "speed30"},
        {"calling": "skip_unused"},
        {"free_space": False},
        {"cards_each": 4},
    ],
)
def test_a_games_own_key_does_for_it_what_the_nights_would(night, own):
    game = {"pattern": "small x" if "variant" not in own else "x", "prize": 9, "within": 20}
    mixed = night([game | own, game], players=5, price=3, cards_each=2)
    apart = [night([game], players=5, price=3, **{"cards_each": 2} | keys) for keys in (own, {})]
    for name in ("game_minutes", "game_payout", "p_jackpot"):
        assert mixed[name].values == pytest.approx([each[name].item() for each in apart])
    assert mixed.game_minutes[0] != mixed.game_minutes[1]
    assert mixed.mean_winnings == pytest.approx(sum(each.mean_winnings.item() for each in apart))


def test_no_prize_is_not_a_prize_in_words(night):
    jackpot = {"pattern": "blackout", "prize": 9, "within": 9, "consolation": "No prize"}
    found = night([jackpot], players=1, **TINY)
    assert (found.game_gifts, found.p_any_win) == ("", pytest.approx(full_by(9, 1)))


def test_a_games_price_is_on_top_of_the_nights(night):
    programme = [{"pattern": "blackout", "prize": "10%"}, {"pattern": "blackout", "price": "$2"}]
    found = night(programme, players=50, price=8, costs=90, **TINY)
    assert (found.mean_takings, found.mean_payout, found.break_even_players) == (500, 50, 10)
    assert "The price of $10 buys back $1 on average" in said(found)


def test_past_nights_give_their_own_cards_and_takings(night):
    past = [(58, 201, 712.5), (71, 260, 901), (44, 150, 520)]
    rows = "".join(f"Oct {day},{a},{b},${c}\n" for day, (a, b, c) in enumerate(past, 1))
    write("past.csv", f"date,players,cards sold,takings\n{rows}October total,173,611,$2133.50")
    jackpot = {"pattern": "blackout", "prize": "50%", "within": 7}
    programme = [jackpot, jackpot | {"cards_each": 2, "price": 1}]
    found = night(programme, attendance="past.csv", price=99, cards_each=3, **TINY)
    players, cards, takings = np.array(past).T
    payouts = (takings + players) / 2 * [full_by(7, cards), full_by(7, 2 * players)]
    assert found.mean_takings == pytest.approx(np.mean(takings + players))
    assert found.game_payout.values == pytest.approx(payouts.mean(axis=1))
    assert found.mean_winnings == pytest.approx(
        np.mean(payouts[0] * 3 / cards + payouts[1] / players)
    )
    assert "past nights, in place of a price, with the games' own prices on top" in said(found)
    with pytest.raises(InputError, match="no price would change them"):
        night(programme, attendance="past.csv", price=[5, 8])
    with pytest.raises(InputError, match="no price would change them"):
        pipeline.solve("price", p_loss="5%", programme=programme, attendance="past.csv")


def test_the_break_even_gives_each_player_the_average_of_past_cards_and_takings(night):
    write("past.csv", "players,cards,takings\n10,20,10\n20,70,50")  # 3 cards and 2 each
    programme = [{"pattern": "blackout", "prize": 90, "within": 8}]
    found = night(programme, attendance="past.csv", costs=30, **TINY)
    enough = (n for n in range(1, 99) if 2 * n >= 30 + 90 * full_by(8, 3 * n))
    assert found.break_even_players == next(enough)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("5,,9", "cards is empty, and other nights have theirs"),
        ("0,4,9", "it has cards or takings, but no players"),
        ("30,60,90", "looks like the total"),
    ],
)
def test_a_doubtful_past_night_is_refused(row, message):
    write("past.csv", f"players,cards,takings\n10,20,30\n20,40,60\n{row}")
    with pytest.raises(InputError, match=f"line 4.*{message}"):
        pipeline.night([{"pattern": "line"}], attendance="past.csv")


@pytest.mark.slow
def test_two_grids_share_a_night(night):
    found = night(TWO_GRIDS, players=60)
    assert round(1 / found.p_jackpot.sel(game=2).item()) == 117
    assert found.game_goal.values.tolist() == ["four corners", "full house"]
    rules = ["75-ball, 3 cards each", "90-ball, 6 tickets each, 2 extra"]
    assert found.game_rules.values.tolist() == rules


@pytest.mark.slow
def test_the_books_of_a_mixed_night_hand_each_game_its_own_rules(night, cli):
    night(TWO_GRIDS, books=4, games=200, kernel="numpy", output="fri", price=5)
    cards, tickets = (pipeline.deal(deck=f"fri/game_{game}.csv") for game in (1, 2))
    assert (cards.shape, tickets.shape) == ((12, 5, 5), (24, 3, 9))
    assert sorted(tickets.values[6:12][tickets.values[6:12] > 0]) == [*range(1, 91)]
    pages = re.findall(r'(?s)<section class="page.*?</section>', Path("fri/books.html").read_text())
    assert [page.count("<td") for page in pages] == [3 * 25, 6 * 27] * 4
    assert "<b>Prize:</b> 500 within 48 calls, 200 within 52, or else 60" in pages[1]

    mine = sorted(tickets.values[0][tickets.values[0] > 0])
    others = [ball for ball in range(1, 91) if ball not in mine]
    for call, paid in ((48, "pays 500"), (49, "pays 200"), (53, "pays the consolation, 60")):
        called = ",".join(map(str, others[: call - 15] + mine))
        out = cli("check", "deck=fri/game_2.csv", f"called={called}", "card=1", "sold=1")[1]
        assert paid in " ".join(out.split())

    assert cli("night", "--config-dir", "fri", "output=again")[0] == 0
    xr.testing.assert_equal(*(xr.load_dataset(f"{name}/results.nc") for name in ("fri", "again")))
    assert Path("again/game_2.csv").read_bytes() == Path("fri/game_2.csv").read_bytes()


def test_a_deck_serves_the_games_on_its_own_grid(night):
    deck = pipeline.deal(6, seed=0)
    programme = [{"pattern": "corners"}, {"pattern": "blackout", "variant": "speed30"}]
    found = night(programme, deck=deck, players=6, games=200, kernel="numpy")
    assert (found.stderr_game_minutes > 0).values.tolist() == [True, False]
    with pytest.raises(InputError, match="no game of the programme is played on its kind of card"):
        night(programme[1:], deck=deck, players=6)


def test_a_card_keeps_its_centre_beside_a_deck_of_tickets_and_a_missing_one_is_said(night):
    programme = [{"pattern": "small x", "variant": "75-ball"}, {"pattern": "blackout"}]
    keys = {"players": 2, "games": 100, "kernel": "numpy"}
    found = night(programme, deck=pipeline.deal(2, variant="uk90", seed=0), **keys)
    free, filled = (night(programme[:1], free_space=each, **keys) for each in (True, False))
    assert found.game_minutes[0] == pytest.approx(free.game_minutes.item())
    assert (free.game_rules, filled.game_rules) == ("75-ball", "75-ball, no free centre")


@pytest.mark.parametrize("typed", ["19h30", "7.30pm", "19.30", "7:30 p.m.", "19:30 h"])
def test_a_start_is_read_as_people_write_it(typed):
    assert (time_of_day("start", typed), time_of_day("start", "19h")) == ("19:30", "19:00")


def test_a_pause_may_be_minutes_and_seconds_and_times_say_where_they_count_from(night):
    clock, plain = (night([{"pattern": "blackout"}], pause=p, **TINY) for p in ("1:30", 90))
    assert clock.mean_minutes == plain.mean_minutes
    assert "times count from the beginning" in said(clock)
    assert "From 19:00" in said(night([{"pattern": "blackout"}], start="19h", **TINY))
