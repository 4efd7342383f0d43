"""Shared by the tests: scenarios by name, a slow referee, and statistical verdicts."""

import csv
from pathlib import Path

import numpy as np
from scipy import stats

from pipeline.config.planner import make_plan

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
KERNELS = ["numba", "numpy"]

# Every statistical check has a fixed seed and this false-alarm rate. With about 5,000 of them, a
# correct change to the random streams fails the suite one time in 200.
ALPHA = 1e-6
Z_LIMIT = stats.norm.isf(ALPHA / 2)


def scenarios(*overrides, **keys):
    return [point.scenario for point in make_plan(overrides, keys).points if point.scenario]


def scenario(*overrides, **keys):
    (only,) = scenarios(*overrides, **keys)
    return only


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


def referee(game, cards, calls):
    """Call one ball at a time: the calls made, who won, and the kinds that the last completed."""
    shapes = list(zip(game.goal.shapes, game.goal.kinds, strict=True))
    for made, last in enumerate(calls, 1):
        called = set(calls[:made])
        winners, kinds = [], set()
        for number, card in enumerate(cards):
            needs = [({card[c] for c in cells if c != game.free_cell}, k) for cells, k in shapes]
            complete = [(balls, kind) for balls, kind in needs if balls <= called]
            if len(complete) >= game.goal.need:
                winners.append(number)
                kinds |= {kind for balls, kind in complete if last in balls}
        if winners:
            return made, winners, kinds
    return None


def fit(counts, chances):
    """The p-value of a chi-squared test, with rare outcomes pooled with their neighbours."""
    counts, chances = np.asarray(counts), np.asarray(chances, float)
    if counts[chances == 0].any():
        return 0.0
    expected, starts, held = chances * counts.sum(), [0], 0.0
    for index, each in enumerate(expected):
        held += each
        if held >= 50 and expected[index + 1 :].sum() >= 50:
            starts.append(index + 1)
            held = 0.0
    if len(starts) == 1:
        return 1.0
    return stats.chisquare(*(np.add.reduceat(x, starts) for x in (counts, expected))).pvalue


def same_counts(one, other):
    names = ("games_played", "histogram", "winners_histogram", "mean_winners")
    return all(np.array_equal(one[n].values, other[n].values, equal_nan=True) for n in names)
