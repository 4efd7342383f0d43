"""Shared by the tests: scenarios by name, a slow referee, and statistical verdicts."""

import csv
from dataclasses import fields, replace
from functools import cache
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats

from pipeline.config.assemble import make_plan
from pipeline.engines.simulation import Stream
from pipeline.engines.simulation.numpy_kernel import whole_cards
from pipeline.rules import Calling, Question, Scenario, Ticket

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
KERNELS = ["numba", "numpy"]
# Compiling the Numba kernel for tickets or for part of a deck takes seconds.
each_kernel = pytest.mark.parametrize(
    "kernel", ["numpy", pytest.param("numba", marks=pytest.mark.slow)]
)
THREE_ROWS = Ticket(3, 2, (5, 3, 4))  # few enough tickets to list them all

# Every statistical check has a fixed seed and this false-alarm rate. With about 5,000 of them, a
# correct change to the random streams fails the suite one time in 200.
ALPHA = 1e-6
Z_LIMIT = stats.norm.isf(ALPHA / 2)


def scenarios(*overrides, **keys):
    return [point.scenario for point in make_plan(overrides, keys).points if point.scenario]


def scenario(*overrides, **keys):
    (only,) = scenarios(*overrides, **keys)
    return only


def with_rules(pattern="line", cards=1, calling=None, **rules):
    """A 75-ball scenario, with stages as "a+b", and any fields of `Game` or `Question`."""
    asked = {each.name: rules.pop(each.name) for each in fields(Question) if each.name in rules}
    *earlier, last = (_plain_game(name) for name in pattern.split("+"))
    goals = tuple(game.goal for game in earlier)
    return Scenario(
        replace(last, earlier=goals, calling=calling or last.calling, **rules),
        cards,
        Question(**asked),
    )


def asking(case, **question):
    """The same scenario, with some fields of its question changed."""
    return replace(case, question=replace(case.question, **question))


@cache
def _plain_game(pattern):
    return scenario(pattern=pattern).game


def random_cards(variant, cards, seed, strips=False):
    """The numbers on random cards, (card, row, column). The last strip may be partial."""
    balls = whole_cards(variant, strips, Stream(f"tests {seed}", 0, 1), cards)
    return (balls[..., 0].T + 1).reshape(cards, variant.rows, variant.columns)


def in_turn(order):
    return Calling(tuple(map("BINGO".index, order)), in_turn=True)


def wild(numbers):
    return Calling((0, 1, 2, 3, 4), wild=numbers)


def reference_rows():
    """(scenario, mean calls, mean winners, chance of a tie) for each row of the table."""
    plan = make_plan(
        [
            "cards=1,5,10,100",
            "free_space=true,false",
            "pattern=line,plus,x,four_corners,blackout",
            "calling=random,cyclic,column_b,column_n",
        ]
    )
    keys = ("pattern", "free_space", "calling", "cards")
    by_label = {tuple(str(p.labels[k]).lower() for k in keys): p.scenario for p in plan.points}
    with (DATA / "reference_values.csv").open() as file:
        return [
            (
                by_label[tuple(row[key] for key in keys)],
                *(float(row[name]) for name in ("mean_calls", "mean_winners", "p_tie")),
            )
            for row in csv.DictReader(file)
        ]


def call_balls(game, shuffled):
    """The balls that each call marks, when those of the called columns come up as `shuffled`."""
    left, calling = list(shuffled), game.calling
    if calling.wild == "digit":
        wild = {ball for ball in left if str(ball)[-1] == str(left[0])[-1]}
    elif calling.wild == "parity":
        wild = {ball for ball in left if (ball - left[0]) % 2 == 0}
    if calling.wild:
        yield wild
        left = [ball for ball in left if ball not in wild]
    if not calling.in_turn:
        yield from ({ball} for ball in left)
        return
    while left:
        for pool in calling.pools:
            if in_column := [ball for ball in left if ball in game.variant.balls_of(pool)]:
                left.remove(in_column[0])
                yield {in_column[0]}


class Verdict(NamedTuple):
    calls: int
    winners: list[int]
    kinds: set[str]  # of the shapes whose completion gave a winner its pattern


def referee(game, cards, shuffled):
    """Call one ball at a time, and give a verdict on each stage that ends."""
    prizes = [1] * len(game.earlier) + [len(cards) if game.prizes == "all" else game.prizes]
    holders = [{} for _ in game.goals]  # card: the kinds with which it got that stage's pattern
    called, verdicts = set(), []
    for calls, balls in enumerate(call_balls(game, shuffled), 1):
        called |= balls
        for goal, holding in zip(game.goals, holders, strict=True):
            for number, card in enumerate(cards):
                shapes = [
                    ({card[cell] for cell in cells if cell != game.free_cell}, kind)
                    for cells, kind in zip(goal.shapes, goal.kinds, strict=True)
                ]
                complete = [(numbers, kind) for numbers, kind in shapes if numbers <= called]
                if len(complete) >= goal.need and number not in holding:
                    holding[number] = {kind for numbers, kind in complete if numbers & balls}
        while len(holding := holders[len(verdicts)]) >= prizes[len(verdicts)]:
            verdicts.append(Verdict(calls, sorted(holding), set().union(*holding.values())))
            if len(verdicts) == len(game.goals):
                return verdicts
    return verdicts


def plausible(successes, trials, chance):
    return stats.binomtest(int(successes), int(trials), chance).pvalue > ALPHA


def fit(counts, chances):
    """The p-value of a chi-squared test, with rare outcomes pooled with their neighbours.

    Where that would leave one bin, each outcome has an exact binomial test instead.
    """
    counts, chances = np.asarray(counts), np.asarray(chances, float)
    assert counts.sum() > 0, "there is nothing to test"
    assert abs(chances.sum() - 1) < 1e-9, "the chances do not add up to 1"
    if counts[chances == 0].any():
        return 0.0
    expected, starts, held = chances * counts.sum(), [0], 0.0
    for index, each in enumerate(expected):
        held += each
        if held >= 50 and expected[index + 1 :].sum() >= 50:
            starts.append(index + 1)
            held = 0.0
    if len(starts) > 1:
        return stats.chisquare(*(np.add.reduceat(x, starts) for x in (counts, expected))).pvalue
    outcomes = stats.binom(counts.sum(), chances.clip(max=1))
    smallest_tail = np.minimum(outcomes.cdf(counts), outcomes.sf(counts - 1)).min()
    return min(2 * np.count_nonzero(chances) * smallest_tail, 1.0)


def same_counts(one, other):
    names = ("games_played", "histogram", "winners_histogram", "mean_winners")
    return all(np.array_equal(one[n].values, other[n].values, equal_nan=True) for n in names)


def agree(successes, games, chance, row):
    """Whether a count fits the row's chance, which may itself come from so many games."""
    if not row["games"]:
        return plausible(successes, games, chance)
    theirs = round(chance * int(row["games"]))
    table = [[successes, games - successes], [theirs, int(row["games"]) - theirs]]
    return stats.chi2_contingency(table).pvalue > ALPHA


def my_share(tally):
    return tally.my_chances(Question())[1]


def fits(tally, odds):
    return (
        fit(tally["histogram"], odds.pmf) > ALPHA
        and fit(tally["winners_histogram"], odds.winners_pmf) > ALPHA
        and plausible(tally.ties, tally.games, odds.p_tie)
        and plausible(tally["my_wins"][0], tally.games, odds.p_my_win)
        and abs(my_share(tally) - odds.my_share) < Z_LIMIT * np.sqrt(odds.my_share / tally.games)
    )


@cache
def every_ticket(ticket):
    """Straight from the rules, as the bytes of its numbers."""
    rows = [
        row for columns in combinations(ticket.ranges, ticket.per_row) for row in product(*columns)
    ]
    found = []
    for chosen in product(rows, repeat=ticket.rows):
        numbers = [number for row in chosen for number in row]
        columns = [[number for number in numbers if number in balls] for balls in ticket.ranges]
        if all(column and column == sorted(set(column)) for column in columns):
            found.append(bytes(numbers))
    return found
