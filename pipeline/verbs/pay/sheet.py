"""A pay table's maths sheet: a line for each row, the totals, and bands for many plays."""

from math import isnan

import numpy as np

from ...engines.pay import bands
from ...results.chances import Chance, first_place
from ...support.terminal import counted
from ...views.figures import ABOUT, SIMULATED, marked
from ...views.money import written
from ...views.points import Points
from ...views.sentences import Finding
from ...views.sheet import Section, Sheet
from ...views.table import Table
from . import USUAL_BANDS
from .findings import bounds, chances_of_rows, findings, of_rows


def pay_sheet(points: Points) -> Sheet:
    said = ["price", "rule", "target", "round"]
    return Sheet(points, "Pay table", _in_full, _in_brief, _range_of_returns, said)


def _in_full(point: Points) -> Section:
    currency, pays = point.dataset.attrs["currency"], of_rows(point, "row_pays")
    chances = chances_of_rows(point)
    returned = Chance(point["return_to_player"][0], point["stderr_return"][0])
    hits = Chance(point["hit_rate"][0], point["stderr_hit_rate"][0])
    parts = zip(chances, pays / point["price"][0], strict=True)
    drafts = zip(of_rows(point, "row_draft_pays"), of_rows(point, "row_fixed"), strict=True)
    are_apart = np.isclose(sum(each.value for each in chances), hits.value, rtol=1e-9)
    columns = {
        "row": [*map(str, point.dataset["row"].values[: len(pays)]), "total"],
        "name": [*of_rows(point, "row_name"), ""],
        "group": [*of_rows(point, "row_group"), ""],
        "pattern": [*map(point.pattern_name, of_rows(point, "row_pattern")), ""],
        "within": [*of_rows(point, "row_within"), ""],
        "was": [*("fixed" if fixed else _amount(was, currency) for was, fixed in drafts), ""],
        "pays": [*(written(each, currency) for each in pays), ""],
        "chance": [*map(_odds, chances), _odds(hits) if are_apart else ""],
        "error": [*map(_error, chances), _error(hits) if are_apart else ""],
        "part of the return": [
            *(_part(chance.value * part, chance.stderr * part) for chance, part in parts),
            marked(returned.value, returned.stderr, ".2%") or bounds(point, 0, "to"),
        ],
        "part of the variance": _variances(point),
    }
    shapes = list(of_rows(point, "row_shapes"))
    return Section("", findings(point), columns, 4, shapes, has_totals=True, more=_bands(point))


def _amount(amount: float | str, currency: str) -> str:
    return "" if isinstance(amount, str) else written(amount, currency)


def _odds(chance: Chance) -> str:
    if isnan(chance.value):
        return ""
    if not chance.value:
        return chance.in_words() if chance.stderr else "never"
    if chance.value > 0.5:
        return SIMULATED * bool(chance.stderr) + chance.as_percent()
    if not chance.stderr and chance.value > 0.001:
        return f"1 in {1 / chance.value:.4g}"
    if chance.value > 0.01:
        return marked(1 / chance.value, chance.stderr / chance.value**2, ".2f", f"{SIMULATED}1 in ")
    return SIMULATED * bool(chance.stderr) + chance.as_odds()


def _error(chance: Chance) -> str:
    """The standard error, as a share of the chance."""
    if isnan(chance.value) or chance.is_rough:
        return "unknown"
    if not chance.stderr:
        return "exact"
    share = 100 * chance.stderr / chance.value
    return f"±{share:.{max(first_place(share) + 1, 0)}f}%"


def _part(value: float, error: float) -> str:
    return "<0.01%" if 0 < value < 0.00005 and not error else marked(value, error, ".2%")


def _variances(point: Points) -> list[str]:
    """Each row's share, and their total. One that is mostly paid below the mean takes some away."""
    deviation, mark = point["std_return"][0], SIMULATED * bool(point["stderr_std_return"][0])
    if "row_variance" not in point or not deviation > 0:
        return []
    shares = of_rows(point, "row_variance") / deviation**2
    return [*(f"{mark * bool(each)}{each:z.{1 if mark else 2}%}" for each in shares), "100%"]


def _bands(point: Points) -> list[Table]:
    plays, levels = (
        np.ravel(point.dataset.get(name, usual)) for name, usual in USUAL_BANDS.items()
    )
    mean = np.array([point["return_to_player"][0], point["stderr_return"][0]])
    edges = np.full(2, np.nan)
    if "return_low" in point:
        edges = np.array([point["return_low"], point["return_high"]])
    elif "row_group" not in point and point["rule"][0] == "highest" and not isnan(mean[0]):
        # Runs from before there were groups have no bands, but their rows' chances give them.
        prizes = of_rows(point, "row_pays") / point["price"][0], of_rows(point, "p_paid")
        edges = np.hstack([bands(*prizes, mean, count, levels / 100) for count in plays])
    if np.isnan(edges).any():
        return []
    lows, highs = edges.reshape(2, len(plays), -1).swapaxes(1, 2)
    columns = {f"{point.words.card}s": [f"{count:,}" for count in plays]}
    for level, low, high in zip(levels, lows, highs, strict=True):
        columns[f"{level:g}% confidence"] = [*map(_band, low, high, (highs - lows).max(axis=0))]
    notes = [
        f"The return of so many {point.words.card}s, in separate games, lies in its band at least "
        "that often.",
        "The bands follow from the prizes' own distribution, and not from a bell curve.",
    ]
    if point["games_played"][0]:
        notes.append("They rest on simulated games, and allow for the error of the return.")
    return [Table("How far the return may stray", columns, frozenset(), notes)]


def _band(low: float, high: float, widest: float) -> str:
    places = np.clip(first_place(50 * widest or 1) + 1, 0, 3)
    return f"{low:,.{places}%} to {high:,.{places}%}"


def _in_brief(points: Points) -> dict[str, list[str]]:
    returns, errors = points["return_to_player"], points["stderr_return"]
    hits = map(Chance, points["hit_rate"], points["stderr_hit_rate"])
    deviations = zip(points["std_return"], points["stderr_std_return"], strict=True)
    return {
        "return": [
            marked(returns[at], errors[at], ".2%") or bounds(points, at, "to")
            for at in range(len(points))
        ],
        "margin": [marked(*each, ".2%") for each in zip(1 - returns, errors, strict=True)],
        "hit rate": [*map(_odds, hits)],
        "deviation": [marked(*each, ",.2f") for each in deviations],
        "file": list(points["tuned_file"]) if "tuned_file" in points else [],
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
