"""`night`: its figures against reference values and whole nights that the referee plays."""

import re
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from files import write
from helpers import Z_LIMIT, referee, scenarios
from reports import terminal_text

import pipeline
from pipeline import InputError
from pipeline.views.points import Points
from pipeline.views.table import tabulate
from pipeline.views.topics import minutes as minutes_topic

HEADINGS = "name,pattern,prize,within,consolation,minutes\n"
EIGHT_GAMES = (
    f"{HEADINGS}A,line,25\nB,four_corners,25\nC,postage_stamp,30\nD,line+double_line,20+40\n"
    "Tea,,,,,15\nE,x,50\nF,line,10%\nG,frame,60\nH,blackout,500,55,100\n"
)
SMALL = {"variant": "classroom", "variant.size": 3, "variant.balls": 14, "free_space": False}
ONE_GAME = [{"pattern": "four_corners", "prize": 30}]


@pytest.fixture
def night(client):
    return lambda programme, **keys: pipeline.night(programme, client=client, **keys)


def said(dataset):
    return " ".join(terminal_text(dataset).split())


def test_the_reference_night(night):
    keys = {"cards_each": 3, "price": "£8", "costs": 60, "seconds": 8, "start": "7:30pm"}
    found = night(write("night.csv", EIGHT_GAMES), **keys)
    names = ["mean_minutes", "p90_minutes", "mean_profit", "p_loss", "break_even_players"]
    expected = [56.6967533, 58.6666667, 156.849003, 0.0228774922, 58]
    assert [found[name].item() for name in names] == pytest.approx(expected, rel=1e-8)
    assert found.stderr_minutes == found.stderr_profit == 0 < found.stderr_p_any_win
    assert "From 19:30, that is until 20:27 and 20:29." in said(found)
    assert "a profit of £156.85. The chance of a loss is 2.3%." in said(found)
    assert found.median_start.sel(game=6) - found.median_start.sel(game=5) == pytest.approx(15)

    found = night("night.csv", attendance=[62, 80, 55, 80, 41], **keys)
    expected = [40.6300884, 0.412707139]
    assert [found.mean_profit, found.p_loss] == pytest.approx(expected, rel=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("exact", [True, False])
def test_whole_nights_played_by_the_referee(night, exact):
    programme = [
        {"pattern": "line+double_line", "prize": "3+20%"},
        {"minutes": 2},
        {"pattern": "four_corners+line", "prize": "0+2"},  # which has no exact answer
        {"pattern": "x", "prize": 9, "within": 9},
        {"pattern": "x", "prize": "50%", "within": 8, "consolation": 1},
    ]
    attendance, each, price, costs, nights = [0, 2, 4, 4], 2, 5, 1, 1500
    keys = {"cards_each": each, "price": price, "costs": costs, "seconds": 6, "pause": 30}
    found = night(programme, attendance=attendance, exact=exact, kernel="numpy", **keys, **SMALL)

    games = [
        scenarios(pattern=row["pattern"], **SMALL)[-1].game for row in programme if "prize" in row
    ]
    random, minutes, profits, wins = np.random.default_rng(2), [], [], []
    for players in random.choice(attendance, nights):
        if not players:
            minutes, profits = [*minutes, 0], [*profits, -costs]
            continue
        first, second, third, fourth = (
            referee(
                game,
                [random.permutation(14)[:9] + 1 for _ in range(players * each)],
                random.permutation(14) + 1,
            )
            for game in games
        )
        takings = players * price
        minutes.append(sum(game[-1].calls for game in (first, second, third, fourth)) / 10 + 3 + 2)
        jackpots = 9 * (third[0].calls <= 9) + (takings / 2 if fourth[0].calls <= 8 else 1)
        profits.append(takings - costs - 3 - takings / 5 - 2 - jackpots)
        paid = [*first, second[1], *third * (third[0].calls <= 9), *fourth]
        wins.append(any(stage.winners[0] < each for stage in paid))

    minutes, profits = np.array(minutes), np.array(profits)
    for name, error, sample in [
        ("mean_minutes", "stderr_minutes", minutes),
        ("mean_profit", "stderr_profit", profits),
        ("p_loss", "stderr_p_loss", profits < 0),
        ("p_any_win", "stderr_p_any_win", wins),
    ]:
        error = np.hypot(np.std(sample) / len(sample) ** 0.5, found[error])
        assert abs(found[name] - np.mean(sample)) < Z_LIMIT * error, name
    assert abs(found.p90_minutes - np.quantile(minutes, 0.9)) < 0.25
    assert ("Every game was simulated" in said(found)) != exact


def test_break_even_is_the_first_crowd_whose_mean_profit_is_not_negative(night):
    programme = [{"pattern": "four_corners", "prize": 3000, "within": 12, "consolation": "10%"}]
    found = night(programme, players=range(1, 120), price=2, costs=30)
    first = found.players[found.mean_profit >= 0][0]
    assert 17 < first < 119
    assert (found.break_even_players == first).all()
    assert np.isnan(night([{"pattern": "x", "prize": "100%"}], price=2, costs=1).break_even_players)


def test_a_share_with_a_fixed_consolation_breaks_even_before_the_consolation_is_covered(night):
    programme = [{"pattern": "blackout", "prize": "50%", "within": 60, "consolation": 200}]
    found = night(programme, players=[36, 37], price=5, cards_each=3)
    assert found.mean_profit.sel(players=36) < 0 < found.mean_profit.sel(players=37)
    assert "It takes 37 players to break even on average." in said(found.sel(players=37))


def test_the_sheet_says_when_a_larger_crowd_loses_again(night):
    programme = [{"pattern": "four_corners", "prize": "100%", "within": 5}]
    found = night(programme, players=range(1, 60), price=2, costs=10, cards_each=10, **SMALL)
    first, *_, last = found.players[found.mean_profit >= 0].values
    assert (
        f"It takes {first} players to break even on average, but not every larger crowd does. "
        f"The loss comes back at {last + 1} players"
    ) in said(found.sel(players=20))


def test_the_sheet_says_how_far_it_looked_for_a_break_even(night):
    found = night(ONE_GAME, price=1, costs=60_000, cards_each=20)
    assert "No crowd of up to 50,000 players would cover" in said(found)


def test_a_prize_in_words_is_won_and_listed_and_costs_nothing(night):
    programme = [{"name": "Raffle", "pattern": "blackout", "prize": "Hamper", "within": 10}]
    hamper = night(programme, price=1, players=2, **SMALL)
    cash = night([programme[0] | {"prize": 5}], price=1, players=2, **SMALL)
    assert (hamper.mean_payout, hamper.p_any_win) == (0, cash.p_any_win)
    assert "Not counted in the money: Hamper (Raffle)." in said(hamper)

    mug = night([programme[0] | {"prize": 5, "consolation": "Mug"}], players=2, **SMALL)
    assert mug.game_prize.item() == "5 within 10 calls, or else Mug"
    assert mug.p_any_win > 0.5 > cash.p_any_win


def test_a_free_night_has_its_costs_and_its_loss(night):
    assert "costs to $7, so there is a loss of $37." in said(night(ONE_GAME, costs="$7"))
    assert "there is a loss of $7." in said(night([{"pattern": "four_corners"}], costs="$7"))
    assert "profit runs from -39 (costs 9) to -37" in said(night(ONE_GAME, costs=[7, 9]))
    assert "Money" not in said(night([{"pattern": "four_corners"}]))


def test_a_crowd_too_large_to_simulate_is_refused_and_its_exact_figures_are_given(night):
    keys = {"players": 100_000, "cards_each": 1000, **SMALL}
    two_prizes = [{"pattern": "line+blackout", "prize": "1+2"}]
    with pytest.raises(InputError, match=r"limit of 1,000,000 cards.*add games=0"):
        night(two_prizes, **keys)
    with pytest.raises(InputError, match=r"limit of 1,000,000 cards.*lower players or cards_each$"):
        night(ONE_GAME, exact=False, **keys)
    assert night(two_prizes, games=0, **keys).mean_payout == 3
    assert night(ONE_GAME, **keys).mean_payout == 30


def test_one_strip_with_no_games_still_has_a_break_even(night):
    programme = [{"pattern": "blackout", "prize": 100, "within": 60, "consolation": 20}]
    found = night(
        programme, variant="uk90", deck="strips", players=1, cards_each=6, price=9, games=0
    )
    assert found.break_even_players == 3  # 20 and a little, at 9 each
    assert found.stderr_profit == 0


def test_a_game_that_comes_twice_has_twice_its_error_and_twice_its_games(night):
    keys = {"variant": "uk90", "deck": "strips", "players": 3, "cards_each": 6, "kernel": "numpy"}
    line = [{"pattern": "line", "prize": 5}]
    twice, once = night(line * 2, games=500, **keys), night(line, games=1000, **keys)
    for name in ("mean_minutes", "stderr_minutes"):
        assert twice[name].item() == pytest.approx(2 * once[name].item())


def test_a_deck_serves_as_many_players_as_it_has_cards(night):
    keys = {"deck": pipeline.deal(12, seed=0), "cards_each": 2, "games": 300, "kernel": "numpy"}
    found = night(ONE_GAME, players=[6, 7], price=1, **keys)
    assert list(found.status.values) == ["done", "skipped"]
    assert 1 / 6 <= found.p_any_win.sel(players=6) < 0.25
    assert np.isnan(found.break_even_players).all()


def test_nobody_comes(night):
    found = night(ONE_GAME, players=0, price=5, costs=7)
    assert (found.mean_minutes, found.mean_profit, found.p_loss) == (0, -7, 1)
    assert "Nobody comes" in said(found)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("B,line+x,1+2+3", "it has 3 prizes for 2 stages"),
        ("B,line,0.4", "could be an amount or a share"),
        ("B,line,140%", "past the limit of 100%"),
        ("B,line,5,,2", "a consolation needs a `within`"),
        ("B,line,5,20,9", "the consolation is more than the prize"),
        ("B,line,5,80", "within=80 is past the last"),
        ("B,line,5,,,10", "a game has no minutes of its own"),
        ("Raffle,,500", "it has neither a pattern nor minutes"),
        ("Tea,,5,,,10", "it has a prize, a price or a limit, but no pattern"),
        ("Tea,,,,,0:15", "is not the length of a break"),
        ("B,x,$1,050", "cut in two at its comma"),
        ("B,lien,5", "did you mean 'line'"),
    ],
)
def test_a_bad_row_is_named(line, message):
    with pytest.raises(InputError, match=f"line 3.*{message}"):
        pipeline.night(write("bad.csv", f"{HEADINGS}A,x,5\n{line}\n"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"players": 5, "attendance": [5]}, "keep one"),
        ({"attendance": [5, -1]}, "row 2: players=-1 is too small"),
        ({"attendance": [5, 6, 7, 1, 1, 20]}, "row 6 '20' looks like the total of the nights"),
        ({"costs": "$1,200"}, r"commas make a list; write costs=\$1200"),
        ({"price": "2,50 €"}, "commas make a list; write price=2.50 €"),
        ({"price": "£2", "costs": "$5"}, r"mix £ with \$"),
        ({"books": 5}, "add output=FOLDER"),
        ({"books": 5, "price": [1, 2]}, "books are for one night"),
        ({"cards": 5}, "cards does not apply to night"),
        ({"start": "25:00"}, "is not a time of day"),
        ({"seconds": 0}, "not a positive number"),
        ({"variant": "uk90", "games": 0}, "no exact answer .* drop games=0"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        pipeline.night([{"pattern": "line"}], **keys)


def test_a_heading_can_make_its_prizes_shares():
    keys = {"players": 10, "price": 1}
    saved = write("night.csv", "Game,Pattern,Prize money (%),Ball limit\nA,corners,20,75")
    assert pipeline.night(saved, **keys).mean_payout.item() == pytest.approx(2)


@pytest.mark.slow
def test_the_command_keeps_names_as_text_and_repeats(cli):
    write("night.csv", "Spring fair\n\nName;Pattern;Prize\n<b>=1;Four Corners;12,50 €\n")
    write("past.txt", "12\n0\n12\n")
    status, out, _ = cli("night", "night.csv", "attendance=past.txt", "price=2,3", "output=run")
    assert (status, "7.67 €" in out) == (0, True)
    assert "&lt;b&gt;=1" in Path("run/report.html").read_text()
    Path("night.csv").unlink()
    assert cli("night", "--config-dir", "run", "output=again")[0] == 0
    xr.testing.assert_equal(*(xr.load_dataset(f"{name}/results.nc") for name in ("run", "again")))
    assert cli("night", "--config-dir", "run", "players=5", "output=again")[0] == 0


@pytest.mark.parametrize("keys", [{}, {"variant": "uk90", "deck": "strips", "kernel": "numpy"}])
@pytest.mark.slow
def test_books_have_other_cards_and_calls_in_each_game(night, keys):
    programme = [{"name": "<b>One", "pattern": "line"}, {"minutes": 5}, {"pattern": "line"}]
    keys |= {"books": 3, "cards_each": 2, "players": 3, "output": "run", "games": 200}
    night(programme, **keys)
    page = Path("run/books.html").read_text()
    assert [page.count(f">Book {book}<") for book in (1, 3, 4)] == [2, 2, 0]
    assert ("<b>One" in page, "&lt;b&gt;One" in page) == (False, True)
    assert len(set(re.findall(r"(?s)<ol.*?</ol>", page))) == 2
    variant = keys.get("variant", "us75")
    decks = [pipeline.deal(deck=f"run/game_{game}.csv", variant=variant) for game in (1, 2)]
    assert len({card.tobytes() for deck in decks for card in deck.values}) == 12
    assert all(page.count(f"Set {deck.attrs['code']}") == 7 for deck in decks)

    night(programme, **keys, note="Again")
    with pytest.raises(InputError, match="whose cards may be in use"):
        night(programme, **keys, seed=1)


def test_a_pace_gives_a_sweep_its_minutes(sweep):
    found = sweep(pattern="line+x", seconds=[6, 12], pause=30, games=200, kernel="numpy").squeeze()
    first, last = (found.sel(stage=stage, seconds=6) for stage in (1, 2))
    assert first.mean_minutes.item() == pytest.approx(first.exact_mean_calls / 10 + 0.5)
    assert last.p90_minutes.item() == pytest.approx(last.exact_p90_calls / 10 + 1)
    assert "p_in_time" not in found
    assert "mean_minutes" not in sweep(games=0)


@pytest.mark.parametrize(
    ("minutes", "order", "sentence"),
    [
        (8, ["line", "x", "blackout"], "The longest game that ends in time 9 times in 10 (line)"),
        (10, ["x", "line", "blackout"], "9 times in 10 (x) takes 8.2 minutes on average"),
        (12, ["blackout", "x", "line"], "9 times in 10 (blackout)"),
        (3, ["line", "x", "blackout"], "9 times in 10. The likeliest to end in time (line)"),
    ],
)
def test_the_best_fit_is_the_longest_game_that_ends_in_time_9_times_in_10(
    sweep, minutes, order, sentence
):
    patterns = ["x", "blackout", "line"]
    found = sweep(cards=25, pattern=patterns, minutes=minutes, games=0)
    assert (found.p_in_time == found.exact_cdf.sel(call=6 * minutes)).all()
    assert tabulate(found).columns["pattern"] == order
    assert sentence in minutes_topic.TOPIC.findings[0](Points.of(found)).text


def test_a_run_with_no_minutes_joins_one_that_has_them(sweep):
    runs = [sweep(cards=25, games=0, minutes=8), sweep(cards=25, games=0)]
    assert list(pipeline.combine(runs).squeeze().p_in_time.notnull()) == [False, True]
