"""The table of results, as cells of text for the terminal and the report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import floor, isnan, log10

import numpy as np
import pandas as pd
import xarray as xr

from ..formats.values import spell
from ..plan.keys import BY_COORDINATE
from ..results.summary import JACKPOT_ODDS, Floats, call_limits, point_keys
from ..support.terminal import printable
from .points import is_numeric
from .summary_points import Cases
from .wording import chances, is_null, label

_HEADER_EVERY = 40  # rows
_WIDEST = 132  # characters in the terminal; further topics go below
_MOST_NOTES = 8
_CROWD = 20  # cards; with fewer, "ties" says all that matters about the number of winners
_MOST_BLANK_ROWS = 10
_MOST_KINDS = 6

Columns = dict[str, list[str]]  # the cells under each heading


@dataclass(frozen=True)
class Table:
    title: str  # what every row has in common
    columns: Columns
    text_columns: frozenset[str]  # the others hold numbers
    notes: list[str]
    # The headings of the figures, by topic. The other columns say which point a row is.
    topics: Mapping[str, list[str]] = field(default_factory=dict)

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns.values(), strict=True))

    @property
    def key_columns(self) -> list[str]:
        figures = {name for names in self.topics.values() for name in names}
        return [name for name in self.columns if name not in figures]


def tabulate(dataset: xr.Dataset) -> Table:
    return table_of(Cases.of(dataset))


def listed_cases(cases: Cases) -> Cases:
    """Those that get a row: all but the many that an interrupted run did not reach."""
    blank = (cases["status"] == "partial") & np.isnan(cases.best("mean_calls"))
    return cases.take(~blank | (blank.cumsum() <= _MOST_BLANK_ROWS))


def row_keys(cases: Cases) -> list[str]:
    """The keys that tell the rows apart."""
    return cases.varying() or [key for key in cases.keys if key in ("cards", "pattern")]


def table_of(everything: Cases) -> Table:
    """Medians, percentiles, winners and chances are exact where they can be, else simulated."""
    cases, keys = listed_cases(everything), point_keys(everything.dataset)
    varying = sorted(row_keys(everything), key=keys.index)
    title = _title(cases, [key for key in keys if key not in varying])
    played = set(cases["games_played"].tolist()) - {0}
    if len(played) == 1:
        title += f"; {min(played):,.0f} games a point"

    columns = {cases.words.heading(key): _key_cells(cases, key) for key in varying}
    topics = {}
    for topic, figures in {
        "length": _length(cases, with_games=len(played) > 1),
        "winners": _winners(cases),
        "mine": _mine(cases),
        "within": _within(cases),
        "limits": _limits(cases),
        "kinds": _kinds(cases),
    }.items():
        if filled := {name: cells for name, cells in figures.items() if any(cells)}:
            topics[topic] = list(filled)
            columns |= filled
    if (cases["status"] != "done").any():
        columns["status"] = _labels(np.where(cases["status"] == "done", "", cases["status"]))

    notes = _reasons(cases)
    if unreached := len(everything) - len(cases):
        notes.append(f"{unreached:,} more points were not reached")
    texts = {
        cases.words.heading(key) for key in varying if key == "stage" or not is_numeric(cases[key])
    }
    return Table(printable(title), columns, frozenset({*texts, "status"}), notes, topics)


def _title(cases: Cases, keys: list[str]) -> str:
    """The keys as they would be typed."""
    labels, unsaid = {key: cases[key].item(0) for key in keys}, cases.words.unsaid
    if "pattern" in labels:
        labels["pattern"] = cases.words.pattern_label(labels)
    return " ".join(
        f"{BY_COORDINATE[key].name if key in BY_COORDINATE else key}={spell(value)}"
        for key, value in labels.items()
        if key == "variant" or value != unsaid.get(key)
    )


def _key_cells(cases: Cases, key: str) -> list[str]:
    if key not in ("pattern", "stage"):
        return _labels("" if is_null(key, value) else value for value in cases[key].tolist())
    # What these two are called depends on the game.
    keys = [each for each in ("variant", "pattern", "stage") if each in cases.keys]
    games = list(zip(*(cases[each].tolist() for each in keys), strict=True))
    cells = {}
    for game in set(games):
        labels = dict(zip(keys, game, strict=True))
        if key == "pattern":
            cells[game] = cases.words.pattern_label(labels)
        else:
            name = cases.words.stage(labels)
            cells[game] = f"{labels['stage']}: {name}" if name else str(labels["stage"])
    return _labels(cells[game] for game in games)


def _length(cases: Cases, with_games: bool) -> Columns:
    return {
        "played": _numbers(cases["games_played"], ",.0f") if with_games else [],
        "mean calls": [*map(_mean, cases["mean_calls"].tolist(), cases["stderr_calls"].tolist())],
        "exact mean": _numbers(cases["exact_mean_calls"], ".6f"),
        "median": _numbers(cases.best("median_calls"), ".0f"),
        "90th": _numbers(cases.best("p90_calls"), ".0f"),
        "gap": _numbers(cases.best("mean_gap"), ".2f"),
    }


def _winners(cases: Cases) -> Columns:
    columns = {
        "ties": _numbers(cases["p_tie"], ".2%"),
        "exact ties": _numbers(cases["exact_p_tie"], ".2%"),
    }
    if (cases.get("cards", 1) >= _CROWD).any() or (cases.get("prizes", 1) > 1).any():
        columns["winners"] = _numbers(cases.best("mean_winners"), ".3f")
        most = cases.prizes_to_cover()
        too_many = f"{cases.dataset.sizes.get('winners')}+"
        columns["99% at most"] = np.where(np.isinf(most), too_many, _numbers(most, ".0f")).tolist()
    return columns | {"repeat winner": _numbers(cases.best("p_repeat_winner"), ".2%")}


def _mine(cases: Cases) -> Columns:
    return {
        "I win": _numbers(cases.best("p_my_win"), ".2%"),
        "my share": _numbers(cases.best("my_share"), ".2%"),
    }


def _within(cases: Cases) -> Columns:
    return {
        f"within {limit}": chances(cases.best(f"within_{limit}").tolist())
        for limit in call_limits(cases.dataset)
    }


def _limits(cases: Cases) -> Columns:
    return {
        f"limit for 1 in {games}": _numbers(cases.get(f"limit_1_in_{games}"), ".0f")
        for games in JACKPOT_ODDS
    }


def _kinds(cases: Cases) -> Columns:
    if not 0 < cases.dataset.sizes.get("shape_kind", 0) <= _MOST_KINDS:
        return {}
    kinds, shares = cases.dataset["shape_kind"].values, cases.values("won_by").T
    return {
        printable(f"by {kind}"): _numbers(each, ".1%")
        for kind, each in zip(kinds, shares, strict=True)
    }


def _reasons(cases: Cases) -> list[str]:
    pairs = dict.fromkeys(zip(cases["status"], cases["reason"], strict=True))
    notes = [
        printable(f"{status}: {why}".removeprefix("done: "))
        for status, why in pairs
        if status != "partial" and why and not pd.isna(why)
    ]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"and {len(notes) - _MOST_NOTES} more reasons, in summary.csv"]
    return notes


def _labels(values: Iterable[object]) -> list[str]:
    return [printable(label(value)) for value in values]


def _numbers(values: Floats, spec: str) -> list[str]:
    return ["" if isnan(value) else format(value, spec) for value in values.tolist()]


def _mean(mean: float, error: float) -> str:
    """To four places, or more if it takes that to show two digits of the error."""
    if isnan(error):
        return "" if isnan(mean) else f"{mean:.4f}"
    places = max(4, 1 - floor(log10(error))) if error else 4
    return f"{mean:.{places}f} ± {error:.{places}f}"


def render(table: Table) -> str:
    """The table as text. Topics that would make it too wide form another table below."""
    widths = {name: max(map(len, [name, *cells])) for name, cells in table.columns.items()}
    blocks: list[list[str]] = [[]]
    for names in table.topics.values():
        width = sum(widths[name] + 2 for name in [*table.key_columns, *blocks[-1], *names])
        if blocks[-1] and width > _WIDEST:
            blocks.append([])
        blocks[-1] += names

    lines = [table.title]
    for block in blocks:
        shown = {*table.key_columns, *block}
        lines += _lines(table, {name: width for name, width in widths.items() if name in shown})
    if table.notes:
        lines += ["", *table.notes]
    return "\n".join(lines)


def _lines(table: Table, widths: Mapping[str, int]) -> list[str]:
    """Some of the columns, with their headings repeated now and then."""
    padded = []
    for name, width in widths.items():
        pad = str.ljust if name in table.text_columns else str.rjust
        padded.append([pad(cell, width) for cell in [name, "-" * width, *table.columns[name]]])
    header, rule, *rows = ("  ".join(cells).rstrip() for cells in zip(*padded, strict=True))
    every = _HEADER_EVERY if len(rows) > 1.5 * _HEADER_EVERY else len(rows)
    return [
        line
        for first in range(0, len(rows), every)
        for line in ["", header, rule, *rows[first : first + every]]
    ]
