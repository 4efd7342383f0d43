"""Check the simulated means against the exact ones."""

import numpy as np

from ..engines.exact import Odds
from ..engines.tally import Tally
from ..plan.outcome import Outcome
from ..plan.plan import Plan

FALSE_ALARMS = 1e-3  # the most often that a whole correct sweep gives a warning


def disagreements(plan: Plan, outcome: Outcome) -> list[str]:
    pairs = [
        (point, answer.tally, answer.odds)
        for point, answer in zip(plan.points, outcome.answers, strict=True)
        if answer.tally and answer.tally.games and answer.odds
    ]
    return [
        f"{plan.describe(point)}: the simulated mean, {tally.mean:.5f}, is too far from the exact "
        f"one, {odds.mean:.5f}, to be chance. Try checkpoints=null; if it stays, please report it"
        for point, tally, odds in pairs
        if abs(tally.mean - odds.mean) > 2 * odds.std / np.sqrt(tally.games)  # a quick first look
        and chance_so_far_out(tally, odds) < FALSE_ALARMS / (2 * len(pairs))
    ]


def chance_so_far_out(tally: Tally, odds: Odds) -> float:
    """Chernoff's bound on the chance of a mean this far out, on this side.

    Unlike a normal approximation, it holds for a handful of games and for lopsided odds.
    """
    (possible,) = odds.pmf.nonzero()
    side = np.sign(tally.mean - odds.mean)
    beyond = side * (possible + 1 - tally.mean)
    tilt = np.geomspace(1e-7, 50, 400)[:, None]
    with np.errstate(over="ignore"):
        per_game = (np.exp(tilt * beyond) * odds.pmf[possible]).sum(axis=1).min() / odds.pmf.sum()
    return float(min(per_game, 1) ** tally.games)
