"""The sentences of a pay table's sheet. They are for readers who type no keys."""

from collections.abc import Iterator
from math import ceil, floor, isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engines.pay import is_bent
from ...results.chances import Chance
from ...results.points import ROUNDING
from ...support.terminal import counted
from ...views.figures import ABOUT, marked
from ...views.money import money, written
from ...views.points import Points
from ...views.sentences import Finding
from ...views.wording import listed

_MOST_NAMED = 8
_FOR_THE_ORDER = "That keeps the prizes in their order."
_FOR_THE_REST = (
    "That brings the return nearer to the target than the other prizes can, as they must be round "
    "and in order. Smaller multiples may spread the change."
)


def of_rows(point: Points, name: str) -> NDArray[Any]:
    """A variable for each row of one point's table; blanks if the dataset does not have it."""
    count = np.count_nonzero(point["row_pattern"][0])
    return point[name][0, :count] if name in point else np.full(count, "", object)


def chances_of_rows(point: Points) -> list[Chance]:
    return [*map(Chance, of_rows(point, "p_paid"), of_rows(point, "stderr_p_paid"))]


def findings(point: Points) -> list[Finding]:
    chances = chances_of_rows(point)
    warnings, how_sure = _warnings(point, chances), _how_sure(point, chances)
    return [*_totals(point), *_target(point), *_rules(point), *warnings, how_sure]


def bounds(points: Points, at: int, word: str) -> str:
    """Those of a return that is not known, rounded outwards; or "" if it has none."""
    low, high = (1e4 * points.get(name)[at] for name in ("min_return", "max_return"))
    return "" if isnan(low) else f"{floor(low) / 1e4:.2%} {word} {ceil(high) / 1e4:.2%}"


def _totals(point: Points) -> Iterator[Finding]:
    card, currency, price = point.words.card, point.dataset.attrs["currency"], point["price"][0]
    returned, error = point["return_to_player"][0], point["stderr_return"][0]
    costs = f"A {card} that costs {written(price, currency)}"
    if between := bounds(point, 0, "and"):
        yield Finding("Return", f"{costs} is certain to return between {between} on average.")
    elif not isnan(returned):
        margin = marked(abs(1 - returned), error, ".2%", ABOUT)
        house = (
            f"The house's margin is {margin}."
            if returned <= 1 + ROUNDING
            else f"The house loses {margin} of what it takes."
        )
        yield Finding(
            "Return",
            f"{costs} is paid {money(returned * price, error * price, currency, ABOUT)} on "
            f"average, which is a return of {marked(returned, error, '.2%', ABOUT)}. {house}",
        )
    hits = Chance(point["hit_rate"][0], point["stderr_hit_rate"][0])
    if hits.value > 0:
        odds = f" ({hits.as_odds()})" if hits.value <= 0.5 else ""
        yield Finding("Hit rate", f"Something is paid on {hits.as_share()} of {card}s{odds}.")
    if (deviation := point["std_return"][0]) > 0:
        amount = marked(deviation, point["stderr_std_return"][0], ",.2f", ABOUT)
        text = f"The standard deviation of a {card}'s prize is {amount} times its price."
        yield Finding("Deviation", text)


def _target(point: Points) -> Iterator[Finding]:
    if "row_draft_pays" not in point:
        return
    before, after = of_rows(point, "row_draft_pays"), of_rows(point, "row_pays")
    is_free = (of_rows(point, "row_fixed") == "") & (before > 0)
    times = _factors(*after[is_free] / before[is_free])
    step = written(point["round"][0], point.dataset.attrs["currency"])
    draft = marked(point["draft_return"][0], point["stderr_draft_return"][0], ".2%", ABOUT)
    yield Finding(
        "Target",
        f"The table returned {draft}, and was tuned for {100 * point['target'][0]:g}%. "
        f"{'Its prizes' if is_free.all() else 'The prizes that may change'} are now {times} times "
        f"what they were, in multiples of {step} and in the same order. Every figure here is of "
        "the tuned table, priced afresh.",
    )
    yield from _out_of_proportion(point, before, after, is_free)


def _out_of_proportion(
    point: Points, before: NDArray[Any], after: NDArray[Any], is_free: NDArray[np.bool_]
) -> Iterator[Finding]:
    chances, step = of_rows(point, "p_paid"), point["round"][0]
    left = point["target"][0] * point["price"][0] - chances @ (before * ~is_free)
    scale = left / (chances @ (before * is_free) or np.nan)
    bent = is_free & is_bent(after, scale * before, step)
    # By (row, other row): whether in proportion the row would reach or pass the other.
    was, would_be = before[:, None] - before, scale * before[:, None] - after
    is_stopped = ((was != 0) & (was * would_be <= 0)).any(axis=1)
    for why, rows in ((_FOR_THE_ORDER, bent & is_stopped), (_FOR_THE_REST, bent & ~is_stopped)):
        if rows.any():
            named, times = _named(point, np.flatnonzero(rows).tolist()), after[rows] / before[rows]
            yield Finding(
                "Out of proportion",
                f"{named} changed by a factor of {_factors(*times)}, where {_factors(scale)} would "
                f"be in proportion. {why}",
            )


def _factors(*factors: float) -> str:
    """From the least to the most."""
    ends = (float(f"{each:.4g}") for each in (min(factors), max(factors)))
    return " to ".join(dict.fromkeys(f"{each:,.9g}" for each in ends))


def _rules(point: Points) -> Iterator[Finding]:
    card, limits = point.words.card, of_rows(point, "row_within")
    if len(limits) > 1:
        paid = f"Of the rows that a {card} meets, only the one that pays most is paid."
        if point["rule"][0] == "all":
            paid = f"Every row that a {card} meets is paid."
        elif len(set(of_rows(point, "row_group"))) > 1:
            paid = f"In each group, a {card} is paid the highest row that it meets. The groups add."
        yield Finding("What is paid", paid)
    if not any("end" in limit for limit in limits):
        return
    cards, prizes = int(point["cards"][0]), int(point.get("prizes", 1)[0])
    crowd = f"among {counted(cards, card)}, of which this is one"
    text = (
        f"“End” is the call that ends a game of {point.name(0, ['pattern'])} "
        + (crowd if cards > 1 else f"that this {card} plays alone")
        + (f", once {prizes:,} of them have won." if prizes > 1 else ".")
    )
    if any(" or " in limit for limit in limits):
        text += " A row with a number “or end” stops at whichever comes first."
    if numbered := [int(limit) for limit in limits if "end" not in limit]:
        text += (
            " The rows with only a number go on after that game is won, so balls are drawn up to "
            f"call {max(numbered)} in any case."
        )
    yield Finding("The game", text)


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
    low, high = returned - 2 * error, returned + 2 * error
    if isnan(returned):
        low, high = point.get("min_return")[0], point.get("max_return")[0]
    if min(high, of_rows(point, "row_pays").sum() / point["price"][0]) > 1 + ROUNDING:
        verb = "is" if low > 1 else "may be"
        yield Finding(
            "Over 100%", f"The return {verb} over 100%, so that the players gain in the long run."
        )


def _named(point: Points, places: list[int]) -> str:
    """Some rows by number, and by name or pattern, to start a sentence."""
    names, patterns = of_rows(point, "row_name"), of_rows(point, "row_pattern")
    numbers = point.dataset["row"].values
    rows = [f"{numbers[at]} ({names[at] or point.pattern_name(patterns[at])})" for at in places]
    if len(rows) > _MOST_NAMED:
        rows[_MOST_NAMED:] = [f"{len(rows) - _MOST_NAMED} more"]
    return f"Row{'s' if len(rows) > 1 else ''} {listed(rows)}"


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
        f"standard error of the return is {error:,.9g}% of the price. That of each row is given as "
        "a share of its chance.",
    )
