"""From the figures of a table's rows to those of its sheet."""

from collections.abc import Sequence
from time import monotonic

import numpy as np

from ...rules import Scenario
from ...rules.pay_table import PayTable
from ..exact.binomial import Floats
from ..tasks import UNFINISHED, Figures
from .exact import Known, bounds_of_mean, exact_figures
from .rows import Figure, Row, in_groups, rows_that_can_be_paid
from .simulated import Budget, Simulation

_SECONDS_BETWEEN_PAUSES = 2.0  # at least; and five times what it takes to start again


def price_table(
    table: PayTable,
    scenario: Scenario,
    exact: bool,
    seed: int,
    budget: Budget,
    so_far: Figures | None = None,
) -> Figures:
    """Each figure as its value and its standard error, which is 0 only if the value is exact.

    If the budget has no games, what is not exact is NaN. A slow table pauses, and returns what it
    has `so_far`, which is `UNFINISHED`.
    """
    began, rows = monotonic(), rows_that_can_be_paid(table, scenario)
    starting, has_groups = monotonic() - began, len(in_groups(rows)) > 1
    known = Known(np.full((len(Figure), len(rows)), np.nan))
    if so_far:
        known = Known(so_far[UNFINISHED], float(so_far["hit_rate"]), so_far["totals"])
    elif exact and rows:
        known = exact_figures(rows, scenario)
    by_row, hit_rate, totals = known
    found, games = np.array([by_row, 0 * by_row]), 0

    lacks_totals = has_groups and not totals.size
    wanted = np.isnan(by_row).any(axis=0) | (lacks_totals & (by_row[Figure.HIGHEST] != 0))
    if budget.games and wanted.any():
        began, numbers = monotonic(), np.flatnonzero(wanted).tolist()
        simulation = Simulation(rows, scenario, seed, budget, by_row, numbers)
        if so_far:
            simulation.restore(so_far)
        starting += monotonic() - began
        if not simulation.play(until=monotonic() + max(_SECONDS_BETWEEN_PAUSES, 5 * starting)):
            kept = {UNFINISHED: by_row, "hit_rate": np.array(hit_rate), "totals": totals}
            return kept | simulation.as_numbers()
        found, games = simulation.figures(), simulation.games
        if lacks_totals:
            totals = simulation.totals(found[0, Figure.HIGHEST])
    found[0, : Figure.TOTAL] = found[0, : Figure.TOTAL].clip(max=1)
    if not has_groups:
        totals = np.array([[row.pays for row in rows], found[0, Figure.PAID]])

    figures = _sums(rows, found, len(table.rows))
    bounds = np.full(2, np.nan)
    if np.isnan(figures["mean"][0]):
        bounds = bounds_of_mean(rows, by_row[Figure.PAID], scenario)
    if not np.isnan(hit_rate):
        figures["hit_rate"] = np.array([hit_rate, 0])
    return figures | {"totals": totals, "bounds": bounds, "games": np.array(games)}


def _sums(rows: Sequence[Row], found: Floats, places: int) -> dict[str, Floats]:
    """`found` is (value or error, figure, row). The table has so many `places` for rows."""
    by_place, pays = np.zeros((2, len(Figure), places)), np.zeros(places)
    by_place[..., [row.place for row in rows]] = found
    pays[[row.place for row in rows]] = [row.pays for row in rows]
    paid, total = by_place[:, Figure.PAID], by_place[:, Figure.TOTAL]
    mean, square = _sum(paid, pays), _sum(total, pays)
    variance = np.maximum(square[0] - mean[0] ** 2, 0)
    variance_error = np.hypot(square[1], 2 * mean[0] * mean[1])
    deviation = np.sqrt(variance)
    # This is how far the variance's error would raise the deviation, even from 0.
    deviation_error = variance_error / (np.sqrt(variance + variance_error) + deviation or 1)
    return {
        "p_paid": paid,
        "mean": mean,
        "deviation": np.array([deviation, deviation_error]),
        "hit_rate": _sum(by_place[:, Figure.HIGHEST], pays > 0).clip(max=1),
        "covariances": pays * (total[0] - paid[0] * mean[0]),  # with the sum of all the prizes
    }


def _sum(figure: Floats, weights: np.ndarray) -> Floats:
    """A weighted sum and its error. Each row has its own games, so errors are independent."""
    values, errors = figure[:, weights != 0] * weights[weights != 0]
    return np.array([values.sum(), np.linalg.norm(errors)])
