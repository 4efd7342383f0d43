"""A comparison for people: sentences, a plot and a table."""

import textwrap
from dataclasses import replace
from functools import partial
from math import floor, log10

import numpy as np

from ...formats.values import spell
from ...results.chances import first_place
from ...results.differences import FALSE_ALARMS
from ...support.terminal import counted, printable
from ...views.points import REPEAT_KEYS, Points, is_numeric
from ...views.report import Report
from ...views.sentences import Finding
from ...views.table import Table, render
from ...views.templates import templates_of
from ...views.wording import listed

_MOST_SENTENCES, _MOST_IN_BRIEF, _MOST_ROWS = 12, 6, 1000
_LENGTHS = ("mean_calls", "median_calls", "p90_calls", "mean_minutes", "p90_minutes")
_ERRORS = (
    "± gives a standard error, which may be too large where the two share games. A simulated "
    "difference counts only if it is past a margin that allows for how many there are, so "
    f"chance misleads in at most 1 comparison in {1 / FALSE_ALARMS:.0f}."
)


class Comparison(Report):
    def __init__(self, points: Points) -> None:
        attrs = points.dataset.attrs
        self.by, self.figure = attrs["by"], attrs["figure"]
        super().__init__(points, f"What {points.words.heading(self.by)} changes")
        is_baseline = np.array([*map(spell, points[self.by].tolist())]) == attrs["baseline"]
        self._baselines = points.take(is_baseline)
        self.baseline = self._baselines.name(0, [self.by])
        self.cases = points.take(~is_baseline & np.isfinite(points["difference"]))
        self.left_out = int((~is_baseline).sum()) - len(self.cases)
        # The sentences and the plot follow the difference along the number that varies most.
        paired = points.having("difference")
        swept = [key for key in paired.varying(but=REPEAT_KEYS) if key in points.dataset.dims]
        numbers = [key for key in swept if is_numeric(points[key])]
        self.along = max(
            numbers, key=lambda key: (paired.count([key]), key == self.by), default=self.by
        )

    def findings(self, most: int) -> list[Finding]:
        cases = self.cases
        signs = np.sign(cases["difference"]) * cases["is_real"]
        is_exact, is_unknown = cases["stderr_difference"] == 0, np.isnan(cases["margin"])
        counts = {
            "higher": signs > 0,
            "lower": signs < 0,
            "the same": (signs == 0) & is_exact,
            "no further off than chance could explain": (signs == 0) & ~is_exact & ~is_unknown,
            "simulated with no known error": is_unknown,
        }
        said = [f"{words} in {each.sum():,}" for words, each in counts.items() if each.any()]
        meaning = cases.dataset["difference"].attrs["long_name"].rpartition(",")[0]
        text = f"Of {counted(len(cases), 'case')}, the figure ({meaning}) is {listed(said)}."
        if self.left_out:
            text += f" In {self.left_out:,} more, one side has no such figure."

        # A key may have one value in all the cases, and others in the run. It is named too.
        keys = [*dict.fromkeys([self.by, *self.points.independent_of(self.along)])]
        keys = [key for key in keys if key != self.along]
        series = list(cases.take(cases["is_real"]).groups(keys).items())
        # Those that change sign keep the run's order and come first. The others go by size.
        series.sort(key=lambda each: 0 if _turns(each[1]) else 1 / abs(each[1]["difference"]).max())
        items = [(name, self._effect(real)) for name, real in series[:most]]
        after = ""
        if len(series) > most:
            turning = sum(bool(_turns(real)) for _, real in series[most:])
            after = f"The table has {len(series) - most:,} more."
            after += f" The sign changes in {turning:,} of them." * bool(turning)
        return [Finding(f"Against {self.baseline}", text, items, after)]

    def _effect(self, real: Points) -> str:
        """The largest rise and the largest fall among a series' real differences."""
        real = real.take(real[self.along].argsort()) if is_numeric(real[self.along]) else real
        changes, units = real["difference"], real.dataset["difference"].attrs["units"]
        is_length = self.figure.removeprefix("exact_") in _LENGTHS
        rise, fall = ("lengthens", "shortens") if is_length else ("raises", "lowers")
        what = self._subject(real) if is_length else "the figure"
        parts: list[str] = []
        for at in sorted({int(changes.argmax()), int(changes.argmin())}):
            alike = abs(changes[changes * changes[at] > 0])
            if abs(changes[at]) == alike.max():
                amount = _number(abs(changes[at]), real["stderr_difference"][at])
                amount += f" {units}" if units in ("calls", "minutes", "cards", "players") else ""
                parts.append(
                    f"{rise if changes[at] > 0 else fall} {'it' if parts else what} by "
                    f"{'up to ' * (len(alike) > 1)}{amount} (for {real.name(at, [self.along])})"
                )
        text = f"{'The change' if self.along == self.by else 'It'} {', and '.join(parts)}."
        if self.along != self.by and (turns := _turns(real)):
            ends = [listed(real.name(at + step, [self.along]) for step in (0, 1)) for at in turns]
            more = f", and {counted(len(turns) - 2, 'time')} more" * (len(turns) > 2)
            text += f" The sign changes between {', and between '.join(ends[:2])}{more}."
        return text

    def _subject(self, real: Points) -> str:
        """What has a length. It is a game only if both sides are at their last stage."""
        if real.dataset.attrs["run_verb"] == "night":
            return "the night"
        if self.by == "stage" or "stage" not in real:
            return "the game"
        are_whole = real.is_last_stage().all()
        if self.by == "pattern":
            stages = real.words.stage_count(self._baselines["pattern"].item(0))
            are_whole &= stages == 1 or (real["stage"] == stages).all()
        if are_whole:
            return "the game"
        return "the wait" if self.along == "stage" else f"the wait for stage {real['stage'][0]}"

    def table(self, most: int) -> Table:
        """The points that have a figure, the baselines among them."""
        points = self.points.having("value")
        own = [self.by, *(key for key in points.varying() if key.startswith(f"{self.by}_"))]
        keys = points.varying(but=own)
        shown = points.take(points.group_numbers(keys).argsort(kind="stable")[:most])
        is_baseline = np.array(shown.names([self.by])) == self.baseline
        errors = shown["stderr_difference"]
        verdicts = np.select(
            [is_baseline, shown["is_real"], errors > 0, errors == 0],
            ["baseline", "yes", "within chance", "no"],
            "not known",
        )
        changes = [*map(_number, shown["difference"], errors)]
        columns = {
            "case": [*map(printable, shown.names([*keys, *own]))],
            self.figure: [*map(_number, shown["value"], shown["stderr_value"], [4] * len(shown))],
            "difference": np.where(is_baseline, "", changes).tolist(),
            "differs": verdicts.tolist(),
            "rank": [f"{rank:.0f}" for rank in shown["rank"]],
        }
        notes = [_ERRORS] if (points["stderr_difference"] > 0).any() else []
        if len(points) > most:
            notes.append(f"These are {most:,} of {len(points):,} rows; summary.csv has them all.")
        return Table("", columns, frozenset({"case", "differs"}), notes)

    def as_text(self) -> str:
        (finding,), table = self.findings(_MOST_SENTENCES), self.table(len(self.points))
        listing = (f"- {name}: {text}" if name else f"- {text}" for name, text in finding.items)
        texts = [self.setting, f"{finding.heading}. {finding.text}", *listing, finding.after]
        wrap = partial(textwrap.fill, width=98, subsequent_indent="  ")
        title = "\n".join(wrap(printable(text)) for text in texts if text)
        return render(replace(table, title=title, notes=[*map(wrap, table.notes)]))

    def in_brief(self) -> tuple[list[Finding], str]:
        return self.findings(_MOST_IN_BRIEF), render(self.table(_MOST_ROWS)).strip("\n")

    def files(self) -> dict[str, bytes]:
        from .plot import difference_pictures  # matplotlib is slow to import

        drawn = list(difference_pictures(self.points, self.along, self.baseline))
        template = templates_of(__package__).get_template("report.html.jinja")
        page = self.page(
            template,
            findings=self.findings(_MOST_SENTENCES),
            table=self.table(_MOST_ROWS),
            pictures=drawn,
        )
        return {"report.html": page} | {f"plots/{each.name}.png": each.png for each in drawn}


def _turns(real: Points) -> list[int]:
    """The places after which the next difference has the other sign."""
    return [int(at) for at in np.flatnonzero(np.diff(np.sign(real["difference"])))]


def _number(value: float, error: float, digits: int = 3) -> str:
    """To the second digit of its error, or to so many digits if that is 0 or unknown."""
    if np.isnan(value):
        return ""
    if error > 0:
        places = max(first_place(error) + 1, 0)
        form = f",.{places}f" if places < 9 else ".2e"
        return f"{value:{form}} ± {error:{form}}"
    places = max(digits - 1 - floor(log10(abs(value))), 0) if value % 1 else 0
    if value < 1 and round(value, places) == 1:  # a chance that is nearly certain
        return f">{1 - 10**-places:.{places}f}"
    return "~" * bool(error) + format(value, f",.{places}f" if places < 9 else ".2e")
