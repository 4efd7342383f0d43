"""Check the simulated means against the exact ones."""

import numpy as np
import xarray as xr

from ..formats.values import spell
from .points import Floats, at_points, point_indices, point_keys

FALSE_ALARMS = 1e-3  # the most often that a whole correct sweep gives a warning


def disagreements(dataset: xr.Dataset) -> list[str]:
    """A warning for each point whose simulated mean is further out than chance explains."""
    indices, warnings = point_indices(dataset), []
    names = ("mean_calls", "exact_mean_calls", "exact_std_calls", "games_played")
    means, exact, deviations, games = (at_points(dataset, name, indices) for name in names)
    compared = np.count_nonzero(np.isfinite(means - exact))
    swept = [key for key in point_keys(dataset) if dataset[key].size > 1] or ["cards", "pattern"]
    # A quick first look leaves few points for the slower bound.
    for point in np.flatnonzero(abs(means - exact) * np.sqrt(games) > 2 * deviations):
        one = {dim: places[[point]] for dim, places in indices.items()}
        (pmf,) = at_points(dataset, "exact_pmf", one)
        if chance_so_far_out(means[point], games[point], pmf) < FALSE_ALARMS / (2 * compared):
            labels = (f"{key}={spell(at_points(dataset, key, one).item())}" for key in swept)
            warnings.append(
                f"{' '.join(labels)}: the simulated mean, {means[point]:.5f}, is too far from the "
                f"exact one, {exact[point]:.5f}, to be chance. Play it again with "
                "checkpoints=null; if it stays, please report it"
            )
    return warnings


def chance_so_far_out(mean: float, games: int, pmf: Floats) -> float:
    """Chernoff's bound on the chance of a mean this far out, on this side.

    Unlike a normal approximation, it holds for a handful of games and for lopsided odds.
    """
    (possible,) = pmf.nonzero()
    chances, beyond = pmf[possible] / pmf.sum(), possible + 1 - mean
    beyond *= -np.sign(chances @ beyond)
    tilt = np.geomspace(1e-7, 50, 400)[:, None]
    with np.errstate(over="ignore"):
        per_game = (np.exp(tilt * beyond) * chances).sum(axis=1).min()
    return float(min(per_game, 1) ** games)
