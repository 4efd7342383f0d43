"""The work that gives a figure at one value of the key, as a sweep or a night does it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...config.read.resolve import Resolver
from ...engines.break_even import break_even
from ...engines.exact import why_not_exact
from ...engines.tasks import Errand
from ...engines.uncertainty import share_error
from ...plan.outcome import Outcome
from ...plan.plan import Plan, Point
from ...results.variables import COORDINATES, VARIABLES, error_of
from ...rules import Impossible, InputError
from ..common.recipes import Found, Recipe, plan_whole_games
from ..night.work import plan_nights
from .figures import OF_THE_WINNERS
from .search import SURELY, Reading

_QUANTILES = {"median_calls": 0.5, "p90_calls": 0.9, "p90_minutes": 0.9, "p99_winners": 0.99}
# A night stores no error for these. That of a median or a 90th percentile of a bell-shaped length
# is 1.3 or 1.7 times that of its mean.
_TIMES_THE_MEANS_ERROR = {"median_minutes": 2, "p90_minutes": 2, "mean_takings": 0}


class Trial(NamedTuple):
    points: Sequence[Point]
    errands: Sequence[Errand] = ()
    limit: int = 0  # the call at which a game's figure is read, if it has one for each
    recipe: Recipe | None = None  # of a night


class Games:
    """Trials that are points of a sweep. They play no games where the figure is exact."""

    currency = "{}"

    def __init__(self, resolver: Resolver, figure: str) -> None:
        self.plan, self.maker = plan_whole_games(resolver)
        self._figure = figure
        # Counting the winners is a fifth of an exact answer's work, and most figures do without.
        self._bins = self.plan.config["max_winners"] if figure in OF_THE_WINNERS else 2

    def trial(self, point: Point, changes: Mapping[str, Any]) -> Trial:
        """`changes` has the keys in which it differs from the user's point."""
        values = {**self.maker.values_of(point), **changes, "max_winners": self._bins}
        limit = values.pop("limit")
        made = self._point(values | {"games": 0})
        assert made.scenario is not None
        if made.played and (why_not := self._why_not_exact(made)):
            if not values["games"]:
                raise InputError(why_not, "drop games=0")
            made = self._point(values)
        return Trial([made], limit=limit)

    def _point(self, values: Mapping[str, Any]) -> Point:
        made = self.maker.points(values, self.maker.labels(values, values) or {})[-1]
        if made.scenario is None:
            raise self.maker.impossible[-1]
        return replace(made, card_ids=())

    def _why_not_exact(self, point: Point) -> str:
        assert point.scenario is not None
        if not self.plan.settings.exact:
            return "exact=false leaves only simulation"
        if self._figure in ("mean_gap", "p_repeat_winner", "p_my_prize"):
            return f"{self._figure} has no exact answer"
        return why_not_exact(point.scenario.game, point.scenario.cards)

    def read(self, trials: Sequence[Trial], work: Plan, outcome: Outcome) -> list[Reading]:
        """From a sweep's own dataset, in which the trials stand in a row, as if they were seeds."""
        from ...results.dataset import build_dataset
        from ...results.differences import best_figure
        from ...results.minutes import with_minutes

        points = [
            replace(point, labels={**_of_a_sweep(point.labels), "seed": place})
            for place, point in enumerate(work.points)
        ]
        own_axes = {name: axis for name, axis in work.own_axes.items() if name != "card_id"}
        in_a_row = replace(
            work,
            points=tuple(points),
            axes={"seed": tuple(range(len(points)))},
            followers=dict.fromkeys(points[0].labels.keys() - {"seed"}, "seed"),
            own_axes=own_axes | {"winners": tuple(range(1, self._bins + 1))},
            config={**work.config, "within": sorted({trial.limit for trial in trials} - {0})},
        )
        dataset = with_minutes(build_dataset(in_a_row, outcome, ""))
        value, error = (each.values for each in best_figure(dataset, self._figure))
        if self._figure in VARIABLES and VARIABLES[self._figure].along:
            at = range(len(trials)), [min(trial.limit, value.shape[1]) - 1 for trial in trials]
            value, error = value[at], error[at]
        games = dataset["games_played"].values.clip(1)
        if self._figure not in _QUANTILES:
            # Where no error is stored, this guess is on the large side.
            guess = np.sqrt(value / games) if self._figure == "my_share" else value / np.sqrt(games)
            return [*map(_reading, value, np.where(np.isnan(error), guess + 1 / games, error))]

        # A quantile moves in whole steps, so its doubt comes from that of the shares around it.
        counts = dataset["winners_histogram" if self._figure == "p99_winners" else "histogram"]
        shares, share = counts.values.cumsum(axis=1) / games[:, None], _QUANTILES[self._figure]
        margin = SURELY * share_error(np.array(share), games)[:, None]
        marks = share - margin, share, np.minimum(share + margin, 1)
        low, middle, high = ((shares < mark).sum(axis=1) for mark in marks)
        step = dataset["seconds"].values / 60 if self._figure == "p90_minutes" else 1
        down, up = (np.where(error == 0, 0, step * each) for each in (middle - low, high - middle))
        error = np.where(error == 0, 0, np.maximum((down + up) / (2 * SURELY), 1 / games))
        return [*map(Reading, value, error, value - down, value + up)]


class Nights:
    """Trials that are nights, without the search for their break-even."""

    def __init__(self, resolver: Resolver, figure: str) -> None:
        planned, self._recipe_for = plan_nights(resolver)
        self.plan, self.maker, self.currency = planned.plan, planned.maker, planned.currency
        self._figure = figure

    def trial(self, point: Point, changes: Mapping[str, Any]) -> Trial:
        values = {**self.maker.values_of(point), **changes}
        del values["limit"]
        made = self.maker.points(values, self.maker.labels(values, values) or {})[-1]
        if made.scenario is None:
            raise Impossible(made.why_not)
        recipe = self._recipe_for(made)
        errands = [errand for errand in recipe.errands if errand.function is not break_even]
        return Trial(recipe.points, errands, recipe=recipe)

    def read(self, trials: Sequence[Trial], work: Plan, outcome: Outcome) -> list[Reading]:
        answers, readings = iter(outcome.answers), []
        is_stored = self._figure not in _TIMES_THE_MEANS_ERROR
        error = error_of(self._figure if is_stored else "mean_minutes")
        times = _TIMES_THE_MEANS_ERROR.get(self._figure, 1)
        for trial in trials:
            assert trial.recipe is not None
            errands: Any = [outcome.errands.get(each, {}) for each in trial.recipe.errands]
            night = trial.recipe.figures(Found([next(answers) for _ in trial.points], errands))
            value = night.get(self._figure, np.nan)
            readings.append(_reading(value, times * night.get(error, np.nan)))
        return readings


def _of_a_sweep(labels: Mapping[str, Any]) -> dict[str, Any]:
    return {name: label for name, label in labels.items() if name in COORDINATES}


def _reading(value: float, error: float) -> Reading:
    return Reading(value, error, value - SURELY * error, value + SURELY * error)
