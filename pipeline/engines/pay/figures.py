"""From the figures of a table's rows to those of its sheet."""

from collections.abc import Mapping

import numpy as np

from ...rules import Scenario
from ...rules.pay_table import PayTable
from ..exact.binomial import Floats
from .exact import exact_figures
from .rows import Figure, rows_that_can_be_met
from .simulated import Budget, Simulation


def price_table(
    table: PayTable, scenario: Scenario, exact: bool, seed: int, budget: Budget
) -> Mapping[str, Floats]:
    """Each figure as its value and its standard error, which is 0 only if the value is exact.

    If the budget has no games, what is not exact is NaN.
    """
    rows = rows_that_can_be_met(scenario.game, table.rows, table.from_highest)
    found = np.full((2, len(Figure), len(rows)), np.nan)  # (value or error, figure, row)
    if exact and rows:
        found[0] = exact_figures(rows, table.pays_all)
        found[1] = 0 * found[0]
    needed = list(Figure) if table.pays_all else [Figure.HIGHEST]
    wanted, games = np.flatnonzero(np.isnan(found[0, needed]).any(axis=0)), 0
    if budget.games and len(wanted):
        simulation = Simulation(rows, scenario, table.pays_all, seed)
        simulated, games = simulation.figures(wanted.tolist(), budget)
        found[..., wanted] = np.where(np.isnan(found[..., wanted]), simulated, found[..., wanted])

    by_place = np.zeros((2, len(Figure), len(table.rows)))
    by_place[..., [row.place for row in rows]] = found
    by_place[0, : Figure.TOTAL] = by_place[0, : Figure.TOTAL].clip(max=1)
    pays = np.array([row.pays for row in table.rows])
    paid = by_place[:, Figure.MET if table.pays_all else Figure.HIGHEST]
    mean = _sum(paid, pays)
    square = _sum(by_place[:, Figure.TOTAL], pays) if table.pays_all else _sum(paid, pays**2)
    variance = np.maximum(square[0] - mean[0] ** 2, 0)
    variance_error = np.hypot(square[1], 2 * mean[0] * mean[1])
    deviation = np.sqrt(variance)
    # This is how far the variance's error would raise the deviation, even from 0.
    deviation_error = variance_error / (np.sqrt(variance + variance_error) + deviation or 1)
    return {
        "p_paid": paid,
        "mean": mean,
        "deviation": np.array([deviation, deviation_error]),
        "hit_rate": _sum(by_place[:, Figure.HIGHEST], pays > 0),
        "games": np.array(games),
    }


def _sum(figure: Floats, weights: np.ndarray) -> Floats:
    """A weighted sum and its error. Each row has its own games, so errors are independent."""
    values, errors = figure[:, weights != 0] * weights[weights != 0]
    return np.array([values.sum(), np.linalg.norm(errors)])
