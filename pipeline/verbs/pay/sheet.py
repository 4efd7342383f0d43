"""A pay table's maths sheet: each row's chance, the return, the hit rate and the deviation."""

from collections.abc import Iterator
from math import isnan

import numpy as np

from ...results.chances import Chance
from ...results.points import Floats
from ...support.terminal import counted
from ...views.figures import ABOUT, SIMULATED, marked
from ...views.money import money, written
from ...views.points import Points
from ...views.sentences import Finding
from ...views.sheet import Section, Sheet
from ...views.wording import listed

_RUNS = 10_000  # of so many cards each, from which the straying is judged
_MOST_NAMED = 8


def pay_sheet(points: Points) -> Sheet:
    return Sheet(points, "Pay table", _in_full, _in_brief, _range_of_returns, ["price"])


def _in_full(point: Points) -> Section:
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
    return Section("", findings, columns, 2, list(point["row_shapes"][0, :count]))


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
        margin = marked(abs(1 - returned), error, ".2%", ABOUT)
        house = (
            f"The house's margin is {margin}."
            if returned <= 1
            else f"The house loses {margin} of what it takes."
        )
        yield Finding(
            "Return",
            f"A {card} that costs {written(price, currency)} is paid "
            f"{money(returned * price, error * price, currency, ABOUT)} on average, which is a "
            f"return of {marked(returned, error, '.2%', ABOUT)}. {house}",
        )
    hits = Chance(point["hit_rate"][0], point["stderr_hit_rate"][0])
    if hits.value > 0:
        odds = f" ({hits.as_odds()})" if hits.value <= 0.5 else ""
        yield Finding("Hit rate", f"Something is paid on {hits.as_share()} of {card}s{odds}.")
    if (deviation := point["std_return"][0]) > 0:
        amount = marked(deviation, point["stderr_std_return"][0], ",.2f", ABOUT)
        text = f"The standard deviation of a {card}'s prize is {amount} times its price."
        yield Finding("Deviation", f"{text} {_strays(point, parts)}")


def _strays(point: Points, parts: Floats) -> str:
    """A rare prize makes the return far from a bell curve, so its range is drawn, if it can be."""
    card, deviation = point.words.card, point["std_return"][0]
    if point["rule"][0] == "all" and len(parts) > 1:  # which rows are paid together is not known
        return (
            f"So the return of 1,000 {card}s in separate games has a standard deviation of "
            f"{deviation / 1000**0.5:.1%} of their price, and that of a million "
            f"{deviation / 1000:.2%}."
        )
    chances, random = point["p_paid"][0, : len(parts)], np.random.default_rng(0)
    chances = chances / max(chances.sum(), 1)
    ranges = []
    for cards in (1000, 10**6):
        counts = random.multinomial(cards, [*chances, 0], _RUNS)[:, :-1]  # the last takes the rest
        returns = random.normal(counts @ parts / cards, point["stderr_return"][0])
        low, high = np.quantile(returns, [0.025, 0.975]).clip(0)
        places = 0 if high - low > 0.1 else 1
        ranges.append(f"{low:,.{places}%} and {high:,.{places}%}")
    return (
        f"About 19 times in 20, 1,000 {card}s in separate games return between {ranges[0]}, and a "
        f"million between {ranges[1]}."
    )


def _warnings(point: Points, chances: list[Chance]) -> Iterator[Finding]:
    if never := [at for at, chance in enumerate(chances) if chance == Chance(0)]:
        why = f"no {point.words.card} can have the pattern so soon"
        if point["rule"][0] == "highest" and len(chances) > 1:
            why += ", unless it also meets a row that is paid in its place"
        yield Finding("Never paid", f"{_named(point, never)} can never be paid: {why}.")
    if unseen := [at for at, chance in enumerate(chances) if chance.is_rough]:
        yield Finding(
            "Not seen",
            f"{_named(point, unseen)} paid nothing in the simulated games, but may still do so. "
            "The standard error of the return allows for that.",
        )
    returned, error = point["return_to_player"][0], point["stderr_return"][0]
    if returned + 2 * error > 1:
        verb = "is" if returned - 2 * error > 1 else "may be"
        yield Finding(
            "Over 100%", f"The return {verb} over 100%, so that the players gain in the long run."
        )


def _named(point: Points, places: list[int]) -> str:
    """Some rows by number and pattern, to start a sentence."""
    patterns, numbers = point["row_pattern"][0], point.dataset["row"].values
    names = [f"{numbers[at]} ({point.pattern_name(patterns[at])})" for at in places]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
    return f"Row{'s' if len(names) > 1 else ''} {listed(names)}"


def _how_sure(point: Points, chances: list[Chance]) -> Finding:
    games, simulated = int(point["games_played"][0]), sum(each.stderr > 0 for each in chances)
    if not games:
        return Finding("How sure", "Every chance and average that is given is calculated exactly.")
    amount = counted(games, "simulated game")
    if not simulated:
        return Finding(
            "How sure", f"The chances and the return are exact. The rest is from {amount}."
        )
    error = float(f"{100 * point['stderr_return'][0]:.2g}")
    return Finding(
        "How sure",
        f"The chances of {simulated} of the {counted(len(chances), 'row')} come from {amount}. The "
        f"standard error of the return is {error:,.9g}% of the price.",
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
        f"{marked(returns[at], errors[at], '.2%', ABOUT)} ({points.name(at, keys)})"
        for at in (int(returns.argmin()), int(returns.argmax()))
    )
    over = int((returns > 1).sum())
    warning = f" It is over 100% in {counted(over, 'case')}." if over else ""
    text = f"It runs from {lowest} to {highest}."
    if lowest == highest:
        text = f"It is {marked(returns[0], errors[0], '.2%', ABOUT)} in every case."
    return [Finding("Return", text + warning)]
