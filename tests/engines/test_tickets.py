"""90-ball games and strips: the reference figures, exact answers, and the keys that play them."""

import csv
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    DATA,
    THREE_ROWS,
    Z_LIMIT,
    agree,
    each_kernel,
    every_ticket,
    fits,
    referee,
    same_counts,
    scenario,
    scenarios,
)

import pipeline
from pipeline import InputError
from pipeline.config.assemble import make_plan
from pipeline.engines.exact import exact_odds, why_not_exact
from pipeline.engines.simulation import simulate
from pipeline.engines.simulation.program import blackout
from pipeline.rules import Calling, Impossible, Question, Variant

with (DATA / "reference_tickets.csv").open() as file:
    ROWS = list(csv.DictReader(file))
each_row = pytest.mark.parametrize("row", ROWS, ids=lambda row: row["keys"])
SMALL = {
    "name": "small",
    "rows": 3,
    "numbers_per_row": 3,
    "ranges": ["1-6", "7-13", "14-20", "21-27"],
}


def uk90(**keys):
    return scenario(variant="uk90", **keys)


@pytest.mark.slow
@each_row
def test_the_exact_answer_or_why_there_is_none(row):
    case = scenario(*row["keys"].split())
    if row["stderr"]:
        assert why_not_exact(case.game, case.cards).startswith("no exact answer")
        with pytest.raises(Impossible, match="no exact answer"):
            exact_odds(case.game, [1, case.cards])
        return
    (odds,) = exact_odds(case.game, [case.cards], Question(max_winners=2))
    assert odds.mean == pytest.approx(float(row["mean_calls"]), abs=1e-6)
    assert not row["p_tie"] or odds.p_tie == float(row["p_tie"])
    if fraction := row["other"].removeprefix("fraction="):
        pattern = row["keys"].rpartition("=")[2]
        assert pipeline.exact_fraction(pattern, variant="uk90") == Fraction(fraction)


@pytest.mark.slow
@each_row
def test_the_simulation(row):
    case = scenario(*row["keys"].split())
    assert simulate(case, 0, 0, 200, "numpy") == simulate(case, 0, 0, 200, "numba")
    games = 8_000_000 // (case.cards + 10)
    tally = simulate(case, 0, 0, games, "numba")
    error = np.hypot(np.sqrt(tally.variance / games), float(row["stderr"] or 0))
    assert abs(tally.mean - float(row["mean_calls"])) < Z_LIMIT * error
    assert not row["p_tie"] or agree(tally.ties, games, float(row["p_tie"]), row)


def test_rows_after_55_calls_match_the_wizard_of_odds():
    games = [uk90(pattern=name).game for name in ("line", "double_line", "full_house")]
    at_least = [exact_odds(game, [1])[0].cdf[55 - 1] for game in games]
    assert -np.diff([*at_least, 0]) == pytest.approx([0.207565, 0.014559, 0.000260], abs=5e-7)


def test_a_full_house_equals_enumeration():
    """Two tickets, and every set of balls with every ball that could be called last in it."""
    tickets = np.array([sum(1 << n - 1 for n in each) for each in every_ticket(THREE_ROWS)])
    sets = np.arange(2**12)
    won = np.array([np.mean(tickets & called == tickets) for called in sets])
    sizes = np.array([called.bit_count() for called in sets.tolist()])
    chance = 1 / np.bincount(sizes)[sizes]
    over = np.bincount(sizes, chance * (1 - (1 - won) ** 2))
    both_now = sum((won - won[sets & ~(1 << ball)]) ** 2 for ball in range(12))

    (odds,) = exact_odds(blackout(Variant.of_ticket(THREE_ROWS), Calling((0,))), [2])
    assert odds.cdf == pytest.approx(over[1:], abs=1e-13)
    assert odds.p_tie == pytest.approx(both_now @ (chance / sizes.clip(1)), abs=1e-13)
    assert odds.mean_winners == pytest.approx(1 + odds.p_tie, abs=1e-13)


@each_kernel
@pytest.mark.parametrize(
    "keys",
    [
        {"variant": SMALL, "pattern": "line+full_house", "cards": 9},
        {"variant": "uk90", "deck": "strips", "pattern": "ambo+terno+line", "cards": 5},
        {"variant": "uk90_tens", "deck": "strips", "pattern": "four_corners", "cards": 6},
        {"variant": "us75", "deck": "strips", "pattern": "x", "calling": "skip_unused", "cards": 3},
        {"variant": "uk80", "deck": "strips", "cards": 4},
    ],
)
def test_stages_prizes_and_my_cards_fit_the_exact_distributions(kernel, keys):
    case = scenarios(**keys, prizes=2, my_cards=2)[-1]
    tally = simulate(case, 0, 0, 20_000, kernel).stages[-1]
    assert fits(tally, exact_odds(case.game, [case.cards], case.question)[0])
    assert not fits(tally, exact_odds(replace(case.game, prizes=1), [case.cards], case.question)[0])


@each_kernel
def test_strips_stay_whole_among_many_cards(kernel):
    """A whole strip has every ball, so each of 21 has its first mark on the first call."""
    keys = {"pattern": "early_five", "pattern.need": 1, "free_space": False, "deck": "strips"}
    for variant, size in (("uk90", 6), ("us75", 3), ("uk80", 5)):
        case = scenario(variant=variant, cards=21 * size, max_winners=30, **keys)
        tally = simulate(case, 0, 0, 1000, kernel)
        assert tally["histogram"][0] == tally["winners_histogram"][21 - 1] == 1000


def test_the_named_patterns():
    def shapes(pattern):
        return set(uk90(pattern=pattern).game.goal.shapes)

    rows = [tuple(range(first, first + 5)) for first in (0, 5, 10)]
    assert shapes("line") == shapes("double_line") == set(rows)
    assert [shapes(f"{name}_line") for name in ("top", "middle", "bottom")] == [{r} for r in rows]
    assert shapes("four_corners") == {(0, 4, 10, 14)}
    for size, name in enumerate(["ambo", "terno", "quaterna"], 2):
        assert shapes(name) == {part for row in rows for part in combinations(row, size)}
    assert pipeline.exact_fraction("early_five", variant="uk90") == Fraction(5 * 91, 16)


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ("variant=uk90 calling=cyclic", "it goes by columns"),
        ("variant=uk90 calling=column_b", "it goes by columns"),
        ("variant=uk90 calling=skip_unused", "it goes by columns"),
        ("variant=uk90 pattern=column", "no whole columns"),
        ("variant=uk90 pattern=heart", "does not fit a 3×5"),
        ("variant=uk90 free_space=true", "a ticket has no free centre"),
        ("variant=speed30 deck=strips", "30 balls do not make whole cards of 9"),
        ("variant=speed30 pattern=quaterna", "needs 4 cells of a shape that has 3"),
    ],
)
def test_what_has_no_meaning_is_skipped_with_its_reason(keys, why):
    points = ",".join(word.replace("=", ":") for word in keys.split())
    skipped = [
        p for p in make_plan([f"points=[{{{points}}},{{variant:uk80}}]"]).points if p.why_not
    ]
    assert [why in point.why_not for point in skipped] == [True]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ranges": ["1-9", "11-20", "21-30"]}, "has 11-20 where one such as 10-19"),
        ({"ranges": "1-9"}, "takes a list"),
        ({"ranges": ["1-9", "10-19"]}, "3 to 9 columns, not 2"),
        ({"ranges": ["1-9", "10-11", "12-20"]}, "that of column 2 has 2"),
        ({"rows": 4}, "up to 3 rows"),
        ({"ranges": ["1-3", "4-6", "7-11", "12-27"]}, "a column of 16 balls cannot give"),
        ({"ranges": ["1-16", "17-32", "33-48", "49-63"]}, "7 tickets, and the limit is 6"),
    ],
)
def test_a_bad_variant_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        scenario(variant=SMALL | change, deck="strips")


@pytest.mark.parametrize("calling", ["random", "wild_digit"])
def test_single_games_follow_the_referee(calling):
    keys = {"variant": "uk90", "deck": "strips", "cards": 8, "pattern": "ambo+line+full_house"}
    games = pipeline.sample(10, calling=calling, **keys)
    game = scenarios(calling=calling, **keys)[-1].game
    for number in range(10):
        one = games.isel(game=number)
        cards, drawn = one.numbers.values.reshape(8, 15), [n for n in one.ball.values.tolist() if n]
        assert sorted(cards[:6].ravel()) == list(range(1, 91))
        order = drawn + sorted(set(range(1, 91)) - set(drawn))
        verdicts = referee(game, cards.tolist(), order)
        assert [each.calls for each in verdicts] == one.calls.values.tolist()
        assert [len(each.winners) for each in verdicts] == one.winners.values.tolist()


def test_slips_in_the_keys_get_a_fix():
    with pytest.raises(InputError, match="did you mean 'strips'"):
        uk90(deck="strip")
    with pytest.raises(InputError, match="whose keys are rows;"):
        scenario("variant=uk90", "variant.balls=80")
    with pytest.raises(InputError, match=r"drawn 3×9.*draw just the 5 numbers of each row"):
        uk90(pattern="X.X.X.X.X\n.........\nX.X.X.X.X")


def test_a_hall_resumes_from_its_checkpoints_and_combines(sweep):
    keys = {"sweep": "uk_hall", "games": 600, "kernel": "numpy", "checkpoints": "kept"}
    preset = make_plan(["sweep=uk_hall"]).axes["cards"]
    assert (preset[0], preset[-1]) == (6, 3000)
    both = sweep(cards=[6, 60], **keys)
    saved = {path: path.stat().st_mtime_ns for path in Path("kept").rglob("*.*")}
    apart = [sweep(cards=cards, **keys) for cards in (6, 60)]
    assert len(saved) == 2
    assert saved == {path: path.stat().st_mtime_ns for path in saved}
    assert same_counts(pipeline.combine(apart), both)

    both = both.squeeze()
    assert both.exact_mean_calls.sel(cards=6).values == pytest.approx(
        [46.564106, 65.382815, 77.534879]
    )
    assert both.exact_mean_calls.sel(cards=60).isnull().all()
    assert "more than one strip" in both.reason.sel(cards=60, stage=1).item()
