"""A season in a few sentences, and a plot of its cash."""

from collections.abc import Iterator
from math import isclose, isnan
from typing import TYPE_CHECKING

import numpy as np

from ...results.chances import Chance
from ...results.points import ROUNDING
from ...support.terminal import counted
from ...views.figures import ABOUT, chance_cells, marked
from ...views.money import money
from ...views.points import Points
from ...views.sentences import Finding
from ...views.wording import listed

if TYPE_CHECKING:
    from ...views.report_plots import Picture


def season_findings(point: Points) -> Iterator[Finding]:
    """For one night alone, only that its jackpots have not yet grown."""
    names, rules = point["game_name"][0], _rollovers(point)
    if "season_profit" not in point:
        if growing := [name for name, rule in zip(names, rules, strict=False) if rule]:
            text = f"These figures are for a night on which {listed(growing)} "
            text += "starts" if len(growing) == 1 else "start"
            text += " afresh. Later nights pay more, which a season of several nights shows."
            yield Finding("Rollover", text)
        return
    yield Finding("The season", _money(point))
    for row in np.flatnonzero(np.isfinite(point["mean_drops"][0])).tolist():
        yield Finding(names[row], _jackpot(point, row, rules[row]))


def _rollovers(point: Points) -> list[str]:
    return list(point["game_rollover"][0]) if "game_rollover" in point else []


def _amount(point: Points, name: str, *row: int) -> str:
    value, error = point[name][0][row], point[f"stderr_{name}"][0][row]
    return money(abs(value), error, point.dataset.attrs["currency"], ABOUT)


def _money(point: Points) -> str:
    result = "a profit" if point["season_profit"][0] >= 0 else "a loss"
    text = f"Over {counted(int(point['nights'][0]), 'night')}, there is {result} of "
    text += f"{_amount(point, 'season_profit')} on average."
    loss = Chance(point["p_season_loss"][0], point["stderr_p_season_loss"][0])
    if loss.stderr > 0 or 0 < loss.value < 1 - ROUNDING:
        text += f" The chance that the season ends with a loss is {_chance(loss)}."
    elif not isnan(loss.value):
        text += f" {'Every' if loss.value else 'No'} such season ends with a loss."
    reserve, error = point["reserve"][0], point["stderr_reserve"][0]
    if reserve > 0:
        enough = "in 99 seasons of 100" if error else "to pay for it"
        text += f" A reserve of {_amount(point, 'reserve')} at the start is enough {enough}."
        if error > max(reserve / 10, 1):
            doubt = money(2 * error, error, point.dataset.attrs["currency"], "")
            text += f" That amount is rough, and may be off by {doubt}."
    elif reserve == 0:
        when = "In about 99 seasons of 100, or more, it" if error else "It"
        text += f" {when} needs no reserve."
    return text


def _chance(chance: Chance) -> str:
    """Of 1 or 0, the error is the worth of one season among those that were drawn."""
    if chance.value in (0, 1):
        return Chance(chance.value, chance.stderr, round(1 / chance.stderr)).interval()
    return chance.in_words(places=1)


def _how_often(drops: float, error: float) -> str:
    if error > drops / 4 and (at_most := drops + 3 * error) < 0.5:
        return f"Its top prize is won less than once in {int(1 / at_most):,} seasons"
    if 0 < drops < 0.1:
        seasons = Chance(drops, error).as_odds().removeprefix("1 in ")
        return f"Its top prize is won once in {ABOUT}{seasons} seasons"
    return f"On average its top prize is won {marked(drops, error, '.2f', ABOUT)} times a season"


def _jackpot(point: Points, row: int, rollover: str) -> str:
    text = f"After a night on which its top prize is not won, {rollover}. " if rollover else ""
    drops, error = point["mean_drops"][0, row], point["stderr_mean_drops"][0, row]
    if not (drops or error):
        return f"{text}Its top prize cannot be won in this season."
    text += _how_often(drops, error)
    pot, largest, wait = (point[name][0, row] for name in ("mean_pot", "p99_pot", "p99_wait"))
    if pot > 0:  # a prize in words has no pot
        text += f", and then pays {_amount(point, 'mean_pot', row)}"
        text += "" if isclose(pot, largest) else " on average"
    text += "."
    bounds = []
    if largest > pot and not isclose(pot, largest):
        bounds.append(f"stands at no more than {_amount(point, 'p99_pot', row)}")
    if wait < point["nights"][0]:
        bounds.append(f"goes unwon for at most {ABOUT}{counted(int(wait), 'night')} in a row")
    text += f" In 99 seasons of 100, it {' and '.join(bounds)}." if bounds else ""
    text += " It may go unwon all season." if wait == point["nights"][0] else ""
    if point["mean_carried"][0, row]:
        text += (
            f" On average {_amount(point, 'mean_carried', row)} is carried past the last night, "
            "and is counted in the profit though it is still to be won."
        )
    return text


def how_sure_of_season(point: Points) -> str:
    """A sentence, or "" if no season had to be drawn."""

    def has_error(*names: str) -> bool:
        return any(np.any(point.get(f"stderr_{name}")[0] > 0) for name in names)

    if not has_error("p1_cash", "p99_pot"):
        return ""
    means = "stand on those games" if has_error("season_profit", "mean_drops") else "are exact"
    return f" The season's averages {means}, and its other figures come from simulated seasons."


def season_columns(points: Points) -> dict[str, list[str]]:
    """For the table of a sweep."""
    if "season_profit" not in points:
        return {}
    currency = points.dataset.attrs["currency"]
    profit, loss, reserve = (
        list(zip(points[name], points[f"stderr_{name}"], strict=True))
        for name in ("season_profit", "p_season_loss", "reserve")
    )
    return {
        "season's profit": [money(*each, currency) for each in profit],
        "season's loss": chance_cells([Chance(*each) for each in loss]),
        "reserve": [money(*each, currency) for each in reserve],
    }


def cash_picture(point: Points) -> Iterator["Picture"]:
    if "season_profit" not in point or point["nights"][0] < 2:
        return
    from ...views.plots import style  # matplotlib is slow to import
    from ...views.plots.panels import Frame
    from ...views.report_plots import pictures
    from ...views.topic import Part, Plot

    nights = np.arange(int(point["nights"][0]) + 1)
    mean, low, high = (
        np.append(0, point[name][0, : nights[-1]]) for name in ("mean_cash", "p1_cash", "p99_cash")
    )

    def draw(_: object, frame: Frame) -> None:
        ax, sign = frame.ax, point.dataset.attrs["currency"].format("").strip()
        ax.plot(nights, mean, color=style.colour(0))
        ax.fill_between(nights, low, high, color=style.colour(0), alpha=0.2, linewidth=0)
        ax.axhline(0, color="black", linewidth=0.8)
        style.whole_numbers(ax, nights.astype(float), "nights played")
        ax.set_ylabel(style.plain(f"profit so far ({sign})" if sign else "profit so far"))
        ax.yaxis.set_major_formatter(style.number)
        style.add_grid(ax)
        kind = "simulated" if point["stderr_season_profit"][0] else "exact"
        notes = [f"The line is the {kind} average, with no reserve at the start."]
        if np.any(high > low):
            notes.append("After any one night, 98 simulated seasons of 100 lie within the band.")
        style.finish(ax, "The cash through the season", notes)

    yield from pictures(point, {"cash": Plot(draw, Part.OVERVIEW, "")})
