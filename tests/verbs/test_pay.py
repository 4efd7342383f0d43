"""`pay`, from a table as people save it to the dataset, the sheet and the run's folder."""

import csv
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr
from files import write
from helpers import Z_LIMIT, random_cards
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reports import report_files, terminal_text
from scipy import stats

import pipeline
from pipeline import InputError
from pipeline.engines.pay import games as table_games
from pipeline.rules import Variant


def rows(*triples):
    return [dict(zip(("pattern", "within", "pays"), each, strict=True)) for each in triples]


# Wizard of Odds (wizardofodds.com) analyses these two games.
PRIZES_75 = {"blackout": 10_000, "frame": 5000, "cross": 20, "x": 20, "line": 2, "diagonal": 2}
GAME_75 = rows(*((name, 35, pays) for name, pays in (PRIZES_75 | {"four_corners": 1}).items()))
GAME_90 = rows(("full_house", 55, 1000), ("double_line", 55, 20), ("line", 55, 2))
FOUR_LIMITS = rows(("blackout", 50, 10_000), ("x", 25, 1000), ("corners", 20, 40), ("line", 30, 3))
TWO_ROWS = rows(("four_corners", 20, 1000), ("line", 30, 2.5))


def said(dataset):
    return " ".join(terminal_text(dataset).split())


def test_the_published_75_ball_game():
    found = pipeline.pay(GAME_75)
    assert found.return_to_player.item() == pytest.approx(0.937783493, rel=1e-8)
    cross, x = found.p_paid.sel(row=[3, 4]).values  # published as 0.019467 and 0.001272
    assert (cross, x) == pytest.approx((0.0194668648, 0.00127223124), rel=1e-8)
    assert (found.p_paid.sel(row=6), found.stderr_return) == (0, 0)
    assert "Row 6 (diagonal) can never be paid" in said(found)
    assert "a return of 93.78%. The house's margin is 6.22%." in said(found)


def test_the_published_90_ball_game():
    found = pipeline.pay(GAME_90, variant="uk90")  # published as 0.966151
    assert found.return_to_player.item() == pytest.approx(0.966151398, rel=1e-8)
    assert "A ticket that costs 1" in said(found)


def test_four_limits_under_both_rules():
    found = pipeline.pay(FOUR_LIMITS, rule=["highest", "all"], price=[1, 0.5])
    assert found.return_to_player.dims == ("rule", "price")
    at_one = found.sel(price=1)
    assert at_one.return_to_player.values == pytest.approx([0.695337425, 0.701324663], rel=1e-8)
    assert at_one.std_return.sel(rule="highest").item() == pytest.approx(23.2967545, rel=1e-8)
    assert at_one.hit_rate.values == pytest.approx(0.14590589, rel=1e-7)
    assert not found.stderr_std_return.any()
    assert "The return is over 100%" in said(found.sel(rule="all", price=0.5))


def test_each_figure_of_two_nested_prizes_by_hand():
    # Both diagonals hold the corners, so the X takes the place of the smaller prize.
    found = pipeline.pay(rows(("four_corners", 40, 3), ("x", 40, 50)), price=2.5)
    corners, x = (stats.hypergeom.pmf(cells, 75, 40, cells) for cells in (4, 8))
    paid = stats.rv_discrete(values=([0, 3, 50], [1 - corners, corners - x, x]))
    expected = {
        "p_paid": [corners - x, x],
        "row_return": [(corners - x) * 3 / 2.5, x * 50 / 2.5],
        "return_to_player": paid.mean() / 2.5,
        "std_return": paid.std() / 2.5,
        "hit_rate": corners,
        "row_pays": [3, 50],
        "games_played": 0,
    }
    for name, value in expected.items():
        assert found[name].values == pytest.approx(value, rel=1e-12), name
    assert not any(found[name].any() for name in found if name.startswith("stderr_"))
    assert list(found.row_pattern.values) == ["four_corners", "x"]
    assert list(found.row_within.values) == ["40", "40"]
    assert found.row_shapes.values[0] == "1 shape\n\nX...X\n.....\n.....\n.....\nX...X"
    assert (found.status, found.reason) == ("done", "")


def test_the_errors_of_ordinary_games_are_those_of_a_binomial_count(client, monkeypatch):
    dealt, deal = [], table_games.deal

    def counting_deal(program, stream, *others, **keys):
        dealt.append(stream.games)
        return deal(program, stream, *others, **keys)

    monkeypatch.setattr(table_games, "deal", counting_deal)
    found = pipeline.pay(rows(("line", 50, 6)), price=4, exact=False, games=5000, client=client)
    assert found.games_played == sum(dealt[1:]) == 5000  # the first are a trial
    error = stats.binom(5000, found.hit_rate.item()).std() / 5000
    assert found.stderr_hit_rate.item() == found.stderr_p_paid.item() == pytest.approx(error)
    assert found.stderr_return.item() == pytest.approx(error * 6 / 4)


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["highest", "all"])
def test_each_error_is_how_far_its_figure_strays_from_seed_to_seed(client, rule):
    table, keys = rows(("line", 20, 40), ("line", 30, 9)), {"rule": rule, "price": 0.25}
    truth = pipeline.pay(table, **keys)
    found = pipeline.pay(table, exact=False, games=500, seed=[*range(100)], client=client, **keys)
    for name in ("return_to_player", "std_return", "hit_rate", "p_paid"):
        error = found[f"stderr_{name.removesuffix('_to_player')}"].mean("seed")
        strays = np.sqrt(((found[name] - truth[name]) ** 2).mean("seed"))
        # Of 100 seeds, the ratio has a deviation of 0.07. The deviation's error is a bound.
        least = 0.5 if name == "std_return" else 0.65
        assert ((least < strays / error) & (strays / error < 1.35)).all(), name


def test_three_limits_are_exact_when_columns_are_called_in_turn():
    table = rows(("blackout", 50, 20_000), ("x", 30, 5000), ("line", 20, 2))
    found = pipeline.pay(table, calling="cyclic")
    assert found.return_to_player.item() == pytest.approx(2.27649122, rel=1e-8)
    assert (found.stderr_return, found.games_played) == (0, 0)


US75 = Variant(rows=5, columns=5, pools=5, pool_size=15)


def test_wild_numbers_go_by_the_cards_of_the_deck(client):
    card = np.arange(1, 6)[:, None] + 15 * np.arange(5)
    card[4, 0], card[4, 4] = 11, 71  # so that the corners all end in 1, as do 8 of the balls
    keys = {"deck": card[None], "calling": "wild_digit", "client": client}
    found = pipeline.pay(rows(("four_corners", 1, 10)), **keys)
    assert (found.p_paid.item(), found.stderr_p_paid.item()) == (pytest.approx(8 / 75), 0)


@pytest.mark.parametrize("exact", [True, False])
def test_wild_numbers_go_by_a_ticket_too_even_if_its_rows_are_unknown(client, exact):
    ticket = np.array([1, 3, 5, 11, 13, 21, 23, 31, 33, 41, 43, 51, 61, 71, 81])  # all odd
    write("ticket.csv", ",".join(map(str, ticket)))
    keys = {"variant": "uk90", "pattern": "full_house", "calling": "odd_even", "exact": exact}
    table = rows(("full_house", 40, 1))
    found = pipeline.pay(table, deck="ticket.csv", games=2000, client=client, **keys)
    truth = 0.5 + 0.5 * stats.hypergeom.pmf(15, 45, 39, 15)
    assert abs(found.hit_rate - truth) < Z_LIMIT * found.stderr_hit_rate + 1e-12
    assert (found.stderr_hit_rate == 0) == exact


CELLS = {
    "blackout": ~np.zeros((5, 5), bool),
    "x": np.eye(5, dtype=bool) | np.eye(5, dtype=bool)[::-1],
}


def chance_of_cells(cells, card, calling, limit):
    """That one card has all of these cells by that call, straight from the rules."""
    numbers = card[cells & (np.arange(25) != 12).reshape(5, 5)].astype(int)
    if calling == "cyclic":
        needed = np.bincount((numbers - 1) // 15, minlength=5)
        called = np.bincount(np.arange(limit) % 5)
        return stats.hypergeom.pmf(needed, 15, called, needed).prod()
    balls = np.arange(1, 76)
    divisor = {"random": 100, "wild_digit": 10, "odd_even": 2}[calling]
    needed = ((numbers - balls[:, None]) % divisor != 0).sum(axis=1)  # after each first ball
    left = ((balls - balls[:, None]) % divisor != 0).sum(axis=1)
    return stats.hypergeom.pmf(needed, left, np.minimum(limit - 1, left), needed).mean()


@pytest.mark.slow
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    calling=st.sampled_from(["random", "cyclic", "wild_digit", "odd_even"]),
    cards=st.integers(1, 6),
    limits=st.tuples(st.integers(15, 45), st.integers(5, 15)),
    exact=st.booleans(),
)
def test_rare_rows_on_any_deck_have_the_chances_that_the_rules_give(
    client, calling, cards, limits, exact
):
    deck, table = (
        random_cards(US75, cards, sum(limits)),
        rows(*zip(CELLS, limits, (10**6, 900), strict=True)),
    )
    keys = {"deck": deck, "calling": calling, "exact": exact, "rule": "all", "games": 10_000}
    found = pipeline.pay(table, client=client, **keys)
    truth = [
        np.mean([chance_of_cells(cells, card, calling, limit) for card in deck])
        for cells, limit in zip(CELLS.values(), limits, strict=True)
    ]
    assert (abs(found.p_paid - truth) <= Z_LIMIT * found.stderr_p_paid + 1e-9 * found.p_paid).all()
    assert np.array_equal(found.p_paid > 0, np.array(truth) > 0)
    assert not (exact and found.stderr_return)


def test_the_columns_that_no_row_uses_are_skipped():
    corners = rows(("four_corners", 10, 1))
    found = pipeline.pay(corners, calling="skip_unused")
    assert found.hit_rate.item() == pytest.approx(stats.hypergeom.pmf(4, 30, 10, 4))
    with pytest.raises(InputError, match="row 1: within=40 is past the last of the 30 balls"):
        pipeline.pay(rows(("four_corners", 40, 1)), calling="skip_unused")
    both = rows(("four_corners", 40, 5), ("line", 10, 1))  # a line uses every column
    found = pipeline.pay(both, calling=["skip_unused", "random"])
    assert np.ptp(found.return_to_player.values) == 0


def test_a_game_that_a_row_waits_for_decides_which_columns_are_skipped(client):
    keys = {"calling": "skip_unused", "pattern": "four_corners", "games": 2000, "client": client}
    found = pipeline.pay(rows(("line", 10, 5), ("corners", "end", 1)), **keys)
    assert found.p_paid[0].item() == pytest.approx((2 * 53130 - 1) / 30045015)  # column B or O


def test_cards_and_pattern_are_said_to_change_nothing_unless_a_deck_brings_them(caplog):
    pipeline.pay(TWO_ROWS, deck=random_cards(US75, 4, 0), cards=4, pattern="x")
    assert "change nothing" not in caplog.text
    pipeline.pay(TWO_ROWS, cards=4)
    assert "cards and pattern change nothing" in caplog.text


def test_a_row_that_was_not_seen_is_named_and_stops_without_a_limit_of_games(client, monkeypatch):
    monkeypatch.setattr("pipeline.verbs.pay.work.USUAL_GAMES", 5000)
    keys = {"calling": "odd_even", "exact": False, "precision": 0.5, "client": client}
    found = pipeline.pay(rows(("blackout", 1, 100)), **keys)
    assert 5000 <= found.games_played < 6000
    assert "Row 1 (blackout) paid nothing in the simulated games" in said(found)
    assert "can never be paid" not in said(found)


@pytest.mark.parametrize(
    "text",
    [
        'Friday,,\n,,\nPattern,Within,Pays\nFour Corners,20,"$1,000"\nLINE,30,$2.50\n,,\n',
        "pattern;within;pays\nfour corners;20;1.000,00 €\nline;30;2,5 €\n",
        "pattern;within;pays\nfour-corners;20;1.000\nline;30;2,50\n",
        "Pays (£)\tnote\tPattern\tCalls\n1 000\tbig\tcorners\t20\n2.5\t\tline\t30.0\n",
        'pattern,within,pays\ncorners,20,"1,000"\npattern,within,pays\nline,30,2.5\n',
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(text):
    found = pipeline.pay(write("saved.csv", text))
    assert found.return_to_player == pipeline.pay(TWO_ROWS).return_to_player


def test_yaml_a_frame_and_a_workbook_that_shows_rounded_prizes():
    book = openpyxl.Workbook()
    for row in (["pattern", "within", "pays"], *(each.values() for each in TWO_ROWS)):
        book.active.append(list(row))
    book.active["C2"].number_format = book.active["C3"].number_format = '"$"#,##0'
    book.save("book.xlsx")
    write(
        "rows.yaml",
        "- {pattern: corners, within: 20, pays: 1000}\n- {pattern: line, within: 30, pays: 2.5}",
    )
    found = pipeline.pay(["book.xlsx", "rows.yaml", pd.DataFrame(TWO_ROWS), TWO_ROWS[::-1]])
    assert found.sizes["table"] == 4
    assert np.ptp(found.return_to_player.values) < 1e-15
    assert found.attrs["currency"] == "${}"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("line,30,1.000", "line 3: pays '1.000' could be 1000 or about 1"),
        ("line,30,$1,000", "line 3 .* has more cells than there are headings"),
        ("lien,30,2", "line 3: pattern 'lien' not found; did you mean 'line'"),
        ("line,30,-2", "line 3: pays '-2' is negative"),
        ("line,30,($2)", "line 3: pays .* is negative"),
        ("line,30,40%", "line 3: pays '40%' is not an amount"),
        ("line,30,1.2.3", "line 3: pays '1.2.3' is not an amount"),
        ("line,76,2", "line 3: within=76 is past the last of the 75 balls"),
        ("line,soon,2", "line 3: within=soon is not a whole number"),
        ("line,76 or end,2", "line 3: within=76 or end is past the last of the 75 balls"),
        ("line,,2", "line 3: within is empty"),
        ("line+x,30,2", "line 3: .* join them with .and."),
        ("line,30,2\n" * 1000, "more than the limit of 1,000 rows"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_row_is_named(line, message):
    with pytest.raises(InputError, match=message):
        pipeline.pay(write("bad.csv", f"pattern,within,pays\nx,20,5\n{line}\n"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"price": 0}, "a return is a share of the price"),
        ({"target": 94}, "target=94 is not a share from 1% to 200%; write it as 95% or 0.95"),
        ({"target": "nan"}, "is not a share"),
        ({"target": 0.9, "round": 0}, "round=0 is too small"),
        ({"confidence": 100}, "is not a share from 50% to 99.9%"),
        ({"plays": 0}, "plays=0 is too small"),
        ({"plays": []}, "each take from 1 to 10 values"),
        ({"rule": "best"}, "rule 'best' not found"),
        ({"my_cards": 2}, "my_cards does not apply to pay"),
        ({"within": 30}, "within does not apply to pay"),
        ({"table": [{"pattern": "x", "pay_": 1, "withn": 3}]}, "did you mean"),
        ({"table": []}, "has no rows"),
        ({"table": None}, "pay needs a file"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        pipeline.pay(**{"table": TWO_ROWS} | keys)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pattern,within,pays,notes\nx,40,$1,000", "cut in two at its comma"),
        ("pattern,within,pays,group\nx,40,$1,500", "cut in two at its comma"),
        ("pattern,within,pays,fixed\nx,40,5,500", "fixed=500 is neither true nor false"),
        ("pattern;within;pays\nline;30;2,50\nx;40;$1,000", "could be 1000 or about 1"),
        ("pattern,within,pays\nline,30,50p\nx,40,$2", r"line 3: pays '\$2' mixes £ with \$"),
        ("pattern,within,pays\nx,40,2 MIL", "is not an amount"),
    ],
)
def test_an_amount_is_never_misread_in_silence(text, message):
    with pytest.raises(InputError, match=message):
        pipeline.pay(write("bad.csv", text))


@pytest.mark.parametrize("keys", [{}, {"cards": 3, "prizes": "all"}, {"calling": "odd_even"}])
def test_a_certain_event_is_certain(keys):
    found = pipeline.pay(rows(("line", "end", 1)), **keys)
    assert (found.return_to_player, found.hit_rate, found.std_return) == (1, 1, 0)
    assert (found.stderr_return, found.games_played, found.reason) == (0, 0, "")
    assert (found.return_low == found.return_high).all()
    assert "over 100%" not in said(found)
    assert "paid on 100% of cards" in said(found)


def test_a_chance_that_only_rounds_to_one_is_not_called_certain():
    any_cell = {"shapes": ["X"], "any_position": True}
    found = pipeline.pay(rows((any_cell, 50, 1), (any_cell, 20, 2)), rule="all", free_space=False)
    assert "paid on >99.99% of cards" in said(found)
    assert " 1 >99.99% exact" in said(found)


def test_a_row_that_the_end_always_comes_before_is_never_paid():
    found = pipeline.pay(rows(("line", "end", 0.003), ("blackout", "end", 900)))
    assert list(found.p_paid.values) == [1, 0]
    assert "is paid 0.003 on average" in said(found)
    assert "Row 2 (blackout) can never be paid" in said(found)


def test_a_grid_that_lacks_a_pattern_is_skipped_and_says_why():
    found = pipeline.pay(rows(("diagonal", 30, 5)), variant=["us75", "uk90"], free_space=False)
    assert list(found.status.values) == ["done", "skipped"]
    assert "row 1" in found.reason.values[1]


SEVEN_LINES = rows(*(("line", 15 + 3 * at, 60 - 9 * at) for at in range(7)))


@pytest.mark.parametrize(
    ("table", "rule"),
    [(FOUR_LIMITS[2:], "highest"), (FOUR_LIMITS[2:], "all"), (SEVEN_LINES, "all")],
)
@pytest.mark.slow
def test_the_bands_cover_runs_of_real_games_as_often_as_they_claim(table, rule):
    found = pipeline.pay(table, rule=rule, plays=100, confidence=[50, "90%", 0.99])
    runs, random = 2000, np.random.default_rng(5)
    marked_at = random.permuted(np.tile(np.arange(1, 76, dtype="u1"), (100 * runs, 1)), axis=1)
    card = marked_at[:, :25].T.reshape(5, 5, -1).copy()
    card[2, 2] = 0
    lines = [
        *card,
        *card.swapaxes(0, 1),
        card[range(5), range(5)],
        card[range(5), range(4, -1, -1)],
    ]
    won_at = {"line": np.max(lines, axis=1).min(axis=0), "corners": card[::4, ::4].max(axis=(0, 1))}
    paid = [row["pays"] * (won_at[row["pattern"]] <= row["within"]) for row in table]
    returns = (np.sum if rule == "all" else np.max)(paid, axis=0).reshape(runs, -1).mean(axis=1)
    for level in (50, 90, 99):
        band, tail = found.sel(plays=100, confidence=level), (1 - level / 100) / 2
        low, high = band.return_low.item(), band.return_high.item()
        allowed = Z_LIMIT * np.sqrt(tail * (1 - tail) / runs)
        # Returns come in lumps, so a band holds too few once the lumps at its ends are left out.
        inside = 0.01 * (high - low)
        for outside, or_at_the_end in (
            (returns < low, returns < low + inside),
            (returns > high, returns > high - inside),
        ):
            assert outside.mean() - allowed < tail < or_at_the_end.mean() + allowed


def test_groups_add_and_the_rows_keep_their_names():
    text = """Name,pattern,within,pays,Group
        Big X,x,35,100,shapes
        <Quick> line,line,20,5,Shapes
        Coverall,blackout,60,200,bonus
        Posts,four_corners,30,4,bonus"""
    found = pipeline.pay(write("groups.csv", text), rule=["highest", "all"])
    assert found.return_to_player[0].item() == pytest.approx(0.622052418, rel=1e-8)
    assert found.return_to_player[1] > found.return_to_player[0]
    assert found.row_variance.sum("row").values == pytest.approx(found.std_return.values**2)
    assert list(found.row_group[0].values) == ["shapes", "shapes", "bonus", "bonus"]
    assert not found.games_played.any()
    sheet = said(found.sel(rule="highest"))
    assert "1 Big X shapes x 35 100 1 in 716.8 exact 13.95%" in sheet
    assert "total 62.21% 100%" in sheet
    assert "&lt;Quick&gt; line" in report_files(found)["report.html"].decode()


WIDE = 'Result,30 Ball Draw,40 Ball Draw\nCoverall,"8,000",900\nX,25,3\nFour corners,,1\n'


def test_a_column_of_prizes_for_each_limit_is_a_sweep_that_repeats():
    found = pipeline.pay(write("wide.csv", WIDE), output="run", report=False)
    assert list(found.table.values) == ["wide_30", "wide_40"]
    for limit, prizes in {30: (8000, 25, 0), 40: (900, 3, 1)}.items():
        alone = pipeline.pay(
            rows(*zip(["blackout", "x", "corners"], [limit] * 3, prizes, strict=True))
        )
        assert found.return_to_player.sel(table=f"wide_{limit}") == alone.return_to_player.item()
    Path("wide.csv").unlink()
    xr.testing.assert_equal(pipeline.pay(config="run"), found)
    frame = pd.DataFrame({"pattern": ["blackout", "x"], 30: [8000, 25], 40: [900, 3]})
    assert pipeline.pay(frame).return_to_player[0] == found.return_to_player[0]


def test_a_table_that_was_stopped_goes_on_from_its_games(client, monkeypatch):
    table = rows(("four_corners", "30 or end", 20), ("line", 12, 100))
    keys = {"cards": 5, "pattern": "x", "games": 30_000, "rule": "all", "client": client}
    whole = pipeline.pay(table, checkpoints=None, **keys)
    dealt, deal = [], table_games.deal

    def failing_deal(program, stream, *others, **keys):
        dealt.append(0 if stream.name.endswith("trial") else stream.games)
        if np.count_nonzero(dealt) == 2 and dealt[-1]:
            raise MemoryError
        return deal(program, stream, *others, **keys)

    monkeypatch.setattr(table_games, "deal", failing_deal)
    monkeypatch.setattr("pipeline.engines.pay.simulated.monotonic", lambda: np.inf)  # always pause
    with pytest.raises(pipeline.SweepError, match="MemoryError"):
        pipeline.pay(table, checkpoints="kept", **keys)
    lost = dealt[-1]
    xr.testing.assert_equal(pipeline.pay(table, checkpoints="kept", **keys), whole)
    assert sum(dealt) - lost == whole.games_played
    assert len(list(Path("kept").iterdir())) == 1


def test_a_simulated_table_is_marked_kept_and_repeated(client, monkeypatch, caplog):
    keys = {"cards": [2, 20], "pattern": "line", "games": 500, "checkpoints": "kept"}
    table = rows(("four_corners", "end", 20), ("line", 12, 100))
    found = pipeline.pay(table, client=client, **keys)
    assert (found.stderr_return > 0).all()
    assert (found.stderr_p_paid.sel(row=2) == 0).all()
    assert found.return_to_player.sel(cards=2) > found.return_to_player.sel(cards=20)
    assert "a return of about" in said(found.sel(cards=2))
    assert "above the aim of 0.2%, as the games for a row ran out" in said(found)
    assert "raise games" in caplog.text
    assert "ends a game of line among 20 cards" in said(found.sel(cards=20))
    assert "The rows with only a number go on after that game is won" in said(found.sel(cards=20))
    monkeypatch.setattr("pipeline.engines.pay.figures.Simulation", None)
    xr.testing.assert_equal(pipeline.pay(table, **keys), found)


def test_without_games_a_table_that_is_partly_exact_gives_bounds():
    exact, others = rows(("line", 12, 100), ("line", 25, 2)), rows(("corners", "20 or end", 20))
    found = pipeline.pay(exact + others, cards=5, games=0)
    assert np.isnan(found.return_to_player)
    assert found.min_return == pytest.approx(pipeline.pay(exact).return_to_player.item())
    assert found.max_return - found.min_return == pytest.approx(
        20 * stats.hypergeom.pmf(4, 75, 20, 4)
    )
    assert "is certain to return between 32.34% and 40.32% on average" in said(found)


def test_the_command_writes_a_run_that_repeats_without_its_files(cli):
    write("<b>both.yaml", "all_of: [line, four_corners]")
    write("mine.csv", "pattern,within,pays\n<b>both.yaml,40,$50\nline,30,$3\n")
    status, out, _ = cli("pay", "mine.csv", "output=run", "note=<i>Friday")
    assert (status, "is paid $" in out) == (0, True)
    page = Path("run/report.html").read_text()
    assert ("<b>both" in page, "<i>" in page, page.count("<svg")) == (False, False, 6)
    with Path("run/summary.csv").open() as file:
        assert [row["row_pays"] for row in csv.DictReader(file)] == ["50.0", "3.0"]

    Path("mine.csv").unlink()
    Path("<b>both.yaml").unlink()
    assert cli("pay", "--config-dir", "run", "output=again")[0] == 0
    first, again = (xr.load_dataset(f"{name}/results.nc") for name in ("run", "again"))
    xr.testing.assert_equal(first, again)
    assert report_files(first)["report.html"].decode() == page
    assert cli("report", "run")[0] == 0
    assert "pay " in cli("runs", ".")[1]
    assert "only sweeps can be combined" in cli("combine", "run", "again")[2]
    assert "use python -m pipeline pay" in cli("--config-dir", "run")[2]


def test_all_of_and_cross_work_in_a_sweep(sweep):
    write("drawn.txt", "XXXXX\nX....\nX....\nX....\nX....")
    write("both.yaml", "all_of: [top_line, {shapes: [[X...., X...., X...., X...., X....]]}]")
    write("either.yaml", "include: [cross, both.yaml]")
    found = sweep(pattern=["drawn.txt", "both.yaml", "cross", "either.yaml"], games=0, output="run")
    drawn, both, cross, either = found.exact_mean_calls.squeeze().values
    assert (both, either) == (drawn, cross)
    assert found.pattern_definition.sel(pattern="cross").item().startswith("any 1 of 25 shapes")
    xr.testing.assert_equal(sweep(config="run"), found)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("all_of: [line, x]\ninclude: frame", "both all_of and include"),
        ("all_of: [line+x]", "played in stages"),
        ("all_of: []", "all_of lists patterns"),
        ("all_of: [triple_line, triple_line, triple_line]", "more than 200,000 ways"),
    ],
)
def test_a_bad_all_of_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        pipeline.sweep(pattern=write("bad.yaml", text), games=0)
