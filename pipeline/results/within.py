"""The figures that `within` asks for: exact, from forced games, or else from the plain count."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engines.exact.binomial import Floats
from ..engines.uncertainty import share_error
from ..plan.outcome import Answer

ByCall = dict[str, NDArray[Any]]  # of one point, each along `call`
_ESTIMATES = {"forced_cdf": "chance", "winners_within": "winners", "p_my_win_within": "my_win"}
STORED = ["within_games", *_ESTIMATES, *(f"stderr_{name}" for name in _ESTIMATES)]


class BestCdf(NamedTuple):
    """The best figure that we have for a win by each call. Each array is (point, call)."""

    value: Floats
    stderr: Floats
    is_plain: NDArray[np.bool_]  # whether it is the share of the games played
    is_forced: NDArray[np.bool_]  # whether forced games have a figure for it, however good


def best_cdf(figure: Callable[[str], Any]) -> BestCdf:
    """`figure(name)` gives a variable at some points, or NaN if the dataset lacks it."""
    exact, plain, games = figure("exact_cdf"), figure("cdf"), figure("games_played")[:, None]
    forced, forced_error = figure("forced_cdf"), figure("stderr_forced_cdf")
    # The forced figure judges the plain one's error too, or a lucky count would be preferred.
    is_better = (forced_error < share_error(forced, games)) | np.isnan(plain)
    choices = [np.isfinite(exact), is_better & np.isfinite(forced)]
    return BestCdf(
        value=np.select(choices, [exact, forced], plain),
        stderr=np.select(choices, [0, forced_error], share_error(plain, games)),
        is_plain=~np.any(choices, axis=0),
        is_forced=np.broadcast_to(np.isfinite(forced), plain.shape),
    )


def fill_best_figures(
    data: Mapping[str, NDArray[Any]], places: tuple[Any, ...], limits: Sequence[int]
) -> None:
    """Fill `p_within` and its error. A limit past the last call stands at that call."""
    best = best_cdf(lambda name: data[name][places])
    calls = np.arange(1, best.value.shape[1] + 1)
    is_limit = np.isin(calls, np.minimum(limits, calls[-1]))
    data["p_within"][places] = np.where(is_limit, best.value, np.nan)
    data["stderr_within"][places] = np.where(is_limit, best.stderr, np.nan)


def _blank(calls: int) -> ByCall:
    return {name: np.full(calls, np.nan) for name in STORED} | {
        "within_games": np.zeros(calls, int)
    }


def early_figures(answer: Answer, limits: Sequence[int], calls: int) -> ByCall:
    """What is stored of one point's early wins, for a `call` axis of that length."""
    figures = _blank(calls)
    if answer.status == "never":
        figures["forced_cdf"][:] = figures["stderr_forced_cdf"][:] = 0
    last_call = len(answer.odds.cdf) if answer.odds else 0
    if answer.tally and not last_call:
        last_call = len(answer.tally["histogram"])
    # Past a game's own last ball, nothing more happens.
    sources = {call: call for call in answer.early_wins}
    sources |= {min(limit, calls): min(limit, last_call) for limit in limits}
    for call, source in sources.items():
        if early := answer.early_wins.get(source):
            figures["within_games"][call - 1] = early.games
            for name, field in _ESTIMATES.items():
                figures[name][call - 1], figures[f"stderr_{name}"][call - 1] = getattr(early, field)
        for name in ("winners_within", "p_my_win_within") if answer.odds else ():
            if (exact := getattr(answer.odds, name)) is not None and np.isfinite(exact[source - 1]):
                figures[name][call - 1], figures[f"stderr_{name}"][call - 1] = exact[source - 1], 0
    return figures


def pool_early_figures(by_seed: Sequence[Sequence[ByCall]], calls: int) -> ByCall:
    """Join the figures that several runs have for one point. A run's arrays may be shorter.

    At each call, the runs of one seed share their games, so only that with the most is used.
    The seeds are then weighed by their games, unless one has an exact figure.
    """
    pooled = _blank(calls)
    for name in _ESTIMATES:
        value, error, games = np.swapaxes([_best_run(runs, name, calls) for runs in by_seed], 0, 1)
        weights = np.where((error == 0).any(axis=0), error == 0, games)
        weights = weights / np.where(weights.any(axis=0), weights.sum(axis=0), np.nan)
        pooled[name] = (weights * np.nan_to_num(value)).sum(axis=0)
        pooled[f"stderr_{name}"] = np.linalg.norm(weights * np.nan_to_num(error), axis=0)
        pooled["within_games"] = np.maximum(pooled["within_games"], games.sum(axis=0).astype(int))
    return pooled


def _best_run(runs: Sequence[ByCall], name: str, calls: int) -> Floats:
    """A figure, its error and its games, as (3, call)."""
    best = np.array([np.full(calls, np.nan), np.full(calls, np.nan), np.zeros(calls)])
    for run in (run for run in runs if run.keys() >= {name, f"stderr_{name}", "within_games"}):
        own = np.array([run[name], run[f"stderr_{name}"], run["within_games"]])
        kept = best[:, : own.shape[1]]
        is_better = np.isfinite(own[0]) & (kept[1] != 0) & ((own[1] == 0) | (own[2] >= kept[2]))
        kept[:, is_better] = own[:, is_better]
    return best
