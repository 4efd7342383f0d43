"""The standard error of a simulated figure, which also allows for what was never seen."""

from typing import Any

import numpy as np


def standard_error(variance: Any, games: Any, one_game: Any = 1) -> Any:
    """The error of a mean over some games, given their variance. It is NaN if there were none.

    Games that were all alike have no variance, yet one more might have differed by `one_game`.
    The error is never below that game's worth, so a simulated figure cannot pass for an exact one.
    The arguments are numbers, or arrays of NumPy or xarray.
    """
    played = games + np.where(games > 0, 0, np.nan)
    return np.maximum(np.sqrt(variance / played), one_game / played)


def share_error(share: Any, games: Any) -> Any:
    """The error of the share of the games in which something happened."""
    return standard_error(share * (1 - share), games)
