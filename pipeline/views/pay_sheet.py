"""A pay table's maths sheet: each row's chance, the return, the hit rate and the deviation."""

from collections.abc import Iterator
from math import isnan

import numpy as np
import xarray as xr

from ..results.chances import Chance
from ..results.points import Floats
from ..support.terminal import counted
from .figures import SIMULATED, marked
from .money import money, written
from .points import Points
from .sentences import Finding
from .sheet import Part, Sheet, make_sheet
from .wording import listed

_ABOUT = "about "
_RUNS = 10_000  # of so many cards each, from which the straying is judged
_MOST_NAMED = 8


def pay_sheet(dataset: xr.Dataset) -> Sheet:
    return make_sheet(dataset, "Pay table", _in_full, _in_brief, _range_of_returns)


def _in_full(point: Points) -> Part:
    count = np.count_nonzero(point["row_pattern"][0])
    patterns, pays = point["row_pattern"][0, :count], point["row_pays"][0, :count]
    chances = [*map(Chance, point["p_paid"][0, :count], point["stderr_p_paid"][0, :count])]
    parts = pays / point["price"][0]
    columns = {
        "row": [str(row) for row in point.dataset["row"].values[:count]],
        "pattern": [point.pattern_name(pattern) for pattern in patterns],
        "within": list(point["row_within"][0, :count]),
        "pays": [written(each, point.dataset.attrs["currency"]) for each in pays],
        "chance": [_odds(chance, SIMULATED) for chance in chances],
        "part of the return": [
            _part(chance.value * part, chance.stderr * part)
            for chance, part in zip(chances, parts, strict=True)
        ],
    }
    findings = [*_totals(point, parts), *_warnings(point, chances), _how_sure(point, chances)]
    return Part("", findings, columns, 2, list(point["row_shapes"][0, :count]))


def _odds(chance: Chance, mark: str) -> str:
    if isnan(chance.value):
        return ""
    if not chance.value:
        return chance.in_words() if chance.stderr else "never"
    if not chance.stderr and chance.value > 0.001:
        return f"1 in {1 / chance.value:.4g}"
    return (mark if chance.stderr else "") + chance.as_odds()


def _part(value: float, error: float) -> str:
    return "<0.01%" if 0 < value < 0.00005 and not error else marked(value, error, ".2%")


def _totals(point: Points, parts: Floats) -> Iterator[Finding]:
    card, currency, price = point.words.card, point.dataset.attrs["currency"], point["price"][0]
    returned, error = point["return_to_player"][0], point["stderr_return"][0]
    if not isnan(returned):
        margin = marked(abs(1 - returned), error, ".2%", _ABOUT)
        house = (
            f"The house's margin is {margin}."
            if returned <= 1
            else f"The house loses {margin} of what it takes."
        )
        yield Finding(
            "Return",
            f"A {card} that costs {written(price, currency)} is paid "
            f"{money(returned * price, error * price, currency, _ABOUT)} on average, which is a "
            f"return of {marked(returned, error, '.2%', _ABOUT)}. {house}",
        )
    hits = Chance(point["hit_rate"][0], point["stderr_hit_rate"][0])
    if hits.value > 0:
        share = (_ABOUT if hits.stderr else "") + hits.as_percent()
        yield Finding("Hit rate", f"Something is paid on {share} of {card}s ({hits.as_odds()}).")
    if (deviation := point["std_return"][0]) > 0:
        chances = point["p_paid"][0, : len(parts)]
        thousand, million = (
            " and ".join(f"{end:,.{places}%}" for end in _strays(chances, parts, deviation, cards))
            for cards, places in ((1000, 0), (10**6, 0 if deviation > 5 else 1))
        )
        yield Finding(
            "Deviation",
            f"The standard deviation of a {card}'s prize is "
            f"{marked(deviation, point['stderr_std_return'][0], ',.2f', _ABOUT)} times its price. "
            f"About 19 times in 20, 1,000 {card}s in separate games return between {thousand}, "
            f"and a million between {million}.",
        )


def _strays(chances: Floats, parts: Floats, deviation: float, cards: int) -> Floats:
    """The middle 95% of the returns of so many cards. A rare prize makes it far from a bell curve.

    How often each row is paid is drawn by itself, and the sum is then given its true deviation.
    """
    counts = np.random.default_rng(0).binomial(cards, chances.clip(0, 1), (_RUNS, len(chances)))
    ends, mean = np.quantile(counts @ parts / cards, [0.025, 0.975]), chances @ parts
    if_independent = np.sqrt(chances * (1 - chances) @ parts**2)
    return np.asarray((mean + (ends - mean) * deviation / if_independent).clip(0))


def _warnings(point: Points, chances: list[Chance]) -> Iterator[Finding]:
    patterns, numbers = point["row_pattern"][0], point.dataset["row"].values
    never = [
        f"{numbers[at]} ({point.pattern_name(patterns[at])})"
        for at, chance in enumerate(chances)
        if chance == Chance(0)
    ]
    if never:
        if len(never) > _MOST_NAMED:
            never[_MOST_NAMED:] = [f"{len(never) - _MOST_NAMED} more"]
        why = f"no {point.words.card} can have the pattern so soon"
        if point["rule"][0] == "highest":
            why += " without also meeting a row that is paid in its place"
        rows = f"Row{'s' if len(never) > 1 else ''} {listed(never)}"
        yield Finding("Never paid", f"{rows} can never be paid: {why}.")
    returned, error = point["return_to_player"][0], point["stderr_return"][0]
    if returned + 2 * error > 1:
        verb = "is" if returned - 2 * error > 1 else "may be"
        yield Finding(
            "Over 100%", f"The return {verb} over 100%, so that the players gain in the long run."
        )


def _how_sure(point: Points, chances: list[Chance]) -> Finding:
    games, simulated = int(point["games_played"][0]), sum(each.stderr > 0 for each in chances)
    if not games:
        return Finding(
            "How sure", "The chances, the return and the deviation are calculated exactly."
        )
    amount = counted(games, "simulated game")
    if not simulated:
        return Finding(
            "How sure", f"The chances and the return are exact. The rest is from {amount}."
        )
    return Finding(
        "How sure",
        f"The chances of {simulated} of the {counted(len(chances), 'row')} come from {amount}. The "
        f"standard error of the return is {100 * point['stderr_return'][0]:.2g}% of the price.",
    )


def _in_brief(points: Points) -> dict[str, list[str]]:
    returns, errors = points["return_to_player"], points["stderr_return"]
    hits = map(Chance, points["hit_rate"], points["stderr_hit_rate"])
    deviations = zip(points["std_return"], points["stderr_std_return"], strict=True)
    return {
        "return": [marked(*each, ".2%") for each in zip(returns, errors, strict=True)],
        "margin": [marked(*each, ".2%") for each in zip(1 - returns, errors, strict=True)],
        "hit rate": [_odds(chance, SIMULATED) for chance in hits],
        "deviation": [marked(*each, ",.2f") for each in deviations],
    }


def _range_of_returns(points: Points) -> list[Finding]:
    keys, points = points.varying(), points.having("return_to_player")
    if len(points) < 2:
        return []
    returns, errors = points["return_to_player"], points["stderr_return"]
    lowest, highest = (
        f"{marked(returns[at], errors[at], '.2%', _ABOUT)} ({points.name(at, keys)})"
        for at in (int(returns.argmin()), int(returns.argmax()))
    )
    over = int((returns > 1).sum())
    warning = f" It is over 100% in {counted(over, 'case')}." if over else ""
    return [Finding("Return", f"It runs from {lowest} to {highest}.{warning}")]
