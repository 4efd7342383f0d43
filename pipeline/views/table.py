"""The table of results, as cells of text for the terminal and the report."""

from dataclasses import dataclass
from math import floor, isnan, log10, nan
from typing import Any

import xarray as xr

from ..formats.values import spell
from ..keys import KEYS
from ..results.summary import call_limits, chance, point_keys, summarise
from ..support.terminal import printable

_HEADER_EVERY = 40  # rows
_MOST_NOTES = 8
_CROWD = 20  # cards; with fewer, "ties" says all that matters about the number of winners
_MOST_BLANK_ROWS = 10
_USUAL = {name: KEYS[name].default for name in ("deck", "seed")}


@dataclass(frozen=True)
class Table:
    title: str  # what every row has in common
    columns: dict[str, list[str]]
    text_columns: frozenset[str]  # the others hold numbers
    notes: list[str]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns.values(), strict=True))


def tabulate(dataset: xr.Dataset) -> Table:
    """Medians, percentiles, ties and chances are exact where they can be, else simulated."""
    frame, keys = summarise(dataset), point_keys(dataset)
    blank = (frame["status"] == "partial") & frame[["mean_calls", "exact_mean_calls"]].isna().all(
        axis=1
    )
    unreached = blank & (blank.cumsum() > _MOST_BLANK_ROWS)
    rows: list[dict[Any, Any]] = frame[~unreached].to_dict("records")
    varying = [key for key in keys if frame[key].nunique() > 1] or ["cards", "pattern"]
    common = {k: rows[0][k] for k in keys if k not in varying and rows[0][k] != _USUAL.get(k)}
    title = " ".join(f"{key}={spell(value)}" for key, value in common.items())

    def best(name: str) -> list[float]:
        pairs = ((row.get(f"exact_{name}", nan), row.get(name, nan)) for row in rows)
        return [simulated if isnan(exact) else exact for exact, simulated in pairs]

    columns = {key: [spell(row[key]) for row in rows] for key in varying}
    played = {int(row["games_played"]) for row in rows} - {0}
    if len(played) > 1:
        columns["played"] = [f"{row['games_played']:,.0f}" for row in rows]
    elif played:
        title += f"; {played.pop():,} games a point"
    columns["mean calls"] = [_mean(row["mean_calls"], row["stderr_calls"]) for row in rows]
    columns["exact mean"] = [_number(row["exact_mean_calls"], ".6f") for row in rows]
    columns["median"] = [_number(value, ".0f") for value in best("median_calls")]
    columns["90th"] = [_number(value, ".0f") for value in best("p90_calls")]
    columns["ties"] = [_number(row["p_tie"], ".2%") for row in rows]
    columns["exact ties"] = [_number(row["exact_p_tie"], ".2%") for row in rows]
    if any(row.get("cards", 1) >= _CROWD or row.get("prizes", 1) > 1 for row in rows):
        columns["winners"] = [_number(value, ".3f") for value in best("mean_winners")]
        too_many = f"{dataset.sizes.get('winners')}+"
        columns["99% at most"] = [
            _number(most, ".0f") or ("" if isnan(mean) or "p99_winners" not in frame else too_many)
            for most, mean in zip(best("p99_winners"), best("mean_winners"), strict=True)
        ]
    columns["gap"] = [_number(value, ".2f") for value in best("mean_gap")]
    columns["repeat winner"] = [_number(value, ".2%") for value in best("p_repeat_winner")]
    columns["I win"] = [_number(value, ".2%") for value in best("p_my_win")]
    columns["my share"] = [_number(value, ".2%") for value in best("my_share")]
    for limit in call_limits(dataset):
        columns[f"within {limit}"] = [chance(p) for p in best(f"within_{limit}")]
    columns |= _won_by(dataset, rows)
    columns["status"] = ["" if row["status"] == "done" else row["status"] for row in rows]

    reasons = [(row["status"], row["reason"]) for row in rows if row["reason"]]
    notes = [
        f"{status}: {why}".removeprefix("done: ") for status, why in reasons if status != "partial"
    ]
    notes = list(dict.fromkeys(notes))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"and {len(notes) - _MOST_NOTES} more reasons, in summary.csv"]
    if unreached.any():
        notes.append(f"{unreached.sum():,} more points were not reached")
    numeric = frame.select_dtypes("number").columns
    return Table(
        printable(title),
        {
            printable(name): [*map(printable, cells)]
            for name, cells in columns.items()
            if any(cells)
        },
        frozenset({key for key in varying if key not in numeric} | {"status"}),
        [*map(printable, notes)],
    )


def _won_by(dataset: xr.Dataset, rows: list[dict[Any, Any]]) -> dict[str, list[str]]:
    if "won_by" not in dataset or dataset.sizes["shape_kind"] > 6:
        return {}
    dims = dataset["status"].dims
    at = {
        dim: xr.Variable("row", [dataset.get_index(dim).get_loc(row[dim]) for row in rows])
        for dim in dims
    }
    shares = dataset["won_by"].isel(at).transpose("shape_kind", "row")
    return {
        f"by {kind}": [_number(share, ".1%") for share in each]
        for kind, each in zip(shares["shape_kind"].values, shares.values, strict=True)
    }


def _number(value: float, layout: str) -> str:
    return "" if isnan(value) else format(value, layout)


def _mean(mean: float, error: float) -> str:
    """To four places, or more if it takes that to show two digits of the error."""
    if isnan(error):
        return _number(mean, ".4f")
    places = max(4, 1 - floor(log10(error))) if error else 4
    return f"{mean:.{places}f} ± {error:.{places}f}"


def render(table: Table) -> str:
    widths = [max(map(len, [name, *cells])) for name, cells in table.columns.items()]
    sides = ["<" if name in table.text_columns else ">" for name in table.columns]

    def line(cells: tuple[str, ...]) -> str:
        spaced = (
            f"{cell:{side}{width}}" for cell, side, width in zip(cells, sides, widths, strict=True)
        )
        return "  ".join(spaced).rstrip()

    lines, rows = [table.title], table.rows
    every = _HEADER_EVERY if len(rows) > 1.5 * _HEADER_EVERY else len(rows)
    for number, row in enumerate(rows):
        if number % every == 0:
            lines += ["", line(tuple(table.columns)), line(tuple("-" * width for width in widths))]
        lines.append(line(row))
    if table.notes:
        lines += ["", *table.notes]
    return "\n".join(lines)
