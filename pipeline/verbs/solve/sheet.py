"""A sentence for each answer, and a table of them all."""

from math import isnan

from ...results.chances import Chance
from ...support.terminal import counted
from ...views.figures import ABOUT, SIMULATED, marked
from ...views.money import money, written
from ...views.points import Points
from ...views.report import Report
from ...views.sentences import Finding
from ...views.sheet import Section, Sheet
from .figures import FIGURES, OF_ONE_STAGE

_MOST_SENTENCES = 12  # before the table, which is where a terminal stops
_HEADINGS = {"my_cards": "My cards", "within": "Call limit"}


class Solution(Sheet):
    def __init__(self, points: Points) -> None:
        attrs = points.dataset.attrs
        self._key, self._name, self._currency = attrs["key"], attrs["figure"], attrs["currency"]
        self._figure, varying = FIGURES[self._name], points.varying()
        usual = {"calling": "random", "pause": 0}
        unsaid = [key for key in usual if key in points and set(points[key]) == {usual[key]}]
        Report.__init__(self, points, f"Solving for {self._key}", [self._name, *unsaid])

        rows = [points.take([at]) for at in range(len(points))]
        names = [self._case(row, varying) for row in rows]
        findings = [
            Finding(name[0].upper() + name[1:], self._sentence(row))
            for name, row in zip(names, rows, strict=True)
        ]
        columns = {"case": names, "status": [row["status"][0].removeprefix("done") for row in rows]}
        for name in ("least", "most", "nearest"):
            columns[name] = [self._cell(row, name) for row in rows]
            columns[f"at {name}"] = [self._at(row, name, SIMULATED) for row in rows]
        first, rest = findings[:_MOST_SENTENCES], findings[_MOST_SENTENCES:]
        self.sections = [Section("", first, columns if len(rows) > 1 else {}, text_columns=2)]
        self.sections += [Section("The other answers", rest, {}, 0)] if rest else []

    def _case(self, row: Points, varying: list[str]) -> str:
        others = [key for key in varying if key != self._name]
        parts = [row.name(0, others)] * bool(others) + [self._target(row)] * (self._name in varying)
        return ", ".join(parts) or _HEADINGS.get(self._key, self._key)

    def _sentence(self, row: Points) -> str:
        least, most, nearest = (row[name][0] for name in ("least", "most", "nearest"))
        figure, target = self._figure.words, self._target(row)
        if self._name in OF_ONE_STAGE and row.words.stage_count(row["pattern"].item(0)) > 1:
            figure += " in the last stage"
        if isnan(least) and isnan(nearest):
            text = f"There is no answer: {row['reason'][0]}."
        elif isnan(least):
            side = "above" if row["at_nearest"][0] > row[self._name][0] else "below"
            text = (
                f"Out of reach: {figure} stays {side} {target} as far as "
                f"{self._values(row['last_tried'][0])}. It comes nearest with "
                f"{self._values(nearest)}, at {self._at(row, 'nearest')}."
            )
            if why_no_further := row["reason"][0].partition("; ")[2]:
                text += f" {why_no_further[0].upper()}{why_no_further[1:]}."
        elif most >= least:
            about = ABOUT if row["stderr_at_least"][0] else ""
            text = f"With {self._values(least, most)}, {figure} is {about}{target}."
            text += " The search went no further." * bool(most == row["last_tried"][0])
        else:
            moves = "rises" if row["at_least"][0] > row["at_most"][0] else "falls"
            text = (
                f"With {self._values(least)}, {figure} first {moves} past {target}, to "
                f"{self._at(row, 'least')}. With {self._values(most)}, it is "
                f"{self._at(row, 'most')}."
            )
        if not isnan(back := row["crosses_back"][0]):
            text += f" It is back on the other side with {self._values(back)}."
        return text + self._doubt(row)

    def _doubt(self, row: Points) -> str:
        """What simulated games leave open."""
        if not any(row[f"stderr_at_{name}"][0] > 0 for name in ("least", "most", "nearest")):
            return ""
        ends = {"least": "is the first to reach it"}
        if row["most"][0] > row["least"][0]:
            ends["most"] = "is the last before it is passed"
        doubts = []
        for name, words in ends.items():
            low, high = row[f"lowest_{name}"][0], row[f"highest_{name}"][0]
            if isnan(high) and not isnan(low):
                doubts.append(f"whether any from {self._amount(low)} upwards reaches it")
                break
            if low < high:
                doubts.append(f"which of {self._amount(low, high)} {words}")
        if not doubts:
            return " This comes from simulated games, which are enough to tell."
        return f" The simulated games cannot tell {', nor '.join(doubts)}."

    def _number(self, value: float) -> str:
        return written(value, self._currency) if self._key == "price" else f"{value:,.0f}"

    def _values(self, first: float, last: float = 0) -> str:
        """Such as "32 to 40 cards", or "a limit of 60 calls"."""
        forms = {"price": "a price of {}", "within": "a limit of {}", "my_cards": "{} of mine"}
        return forms.get(self._key, "{}").format(self._amount(first, last))

    def _amount(self, first: float, last: float = 0) -> str:
        start = f"{self._number(first)} to " if last > first else ""
        last = max(first, last)
        if self._key == "price":
            return start + self._number(last)
        card = self.points.words.card
        noun = {"within": "call", "prizes": "prize", "players": "player"}.get(self._key, card)
        return start + counted(int(last), noun)

    def _cell(self, row: Points, name: str) -> str:
        if isnan(row[name][0]):
            return ""
        return (SIMULATED if row[f"stderr_at_{name}"][0] else "") + self._number(row[name][0])

    def _target(self, row: Points) -> str:
        value, form = row[self._name][0], self._figure.form
        if form == "money":
            return "-" * int(value < 0) + written(abs(value), self._currency)
        return f"{100 * value:g}%" if form == "chance" else f"{value:g} {form}".strip()

    def _at(self, row: Points, name: str, mark: str = ABOUT) -> str:
        """The figure at a value. An exact one gets the digits that set it apart from the target."""
        value, error, form = row[f"at_{name}"][0], row[f"stderr_at_{name}"][0], self._figure.form
        if isnan(value) or form == "money":
            return money(value, error, self._currency, mark)
        scale = 100 if form == "chance" else 1
        gap = scale * abs(value - row[self._name][0])
        places = next((n for n in range(2, 9) if gap >= 10**-n), 2)
        if form == "chance":
            chance = Chance(value, error if 0 < value < 1 else 0)
            return (mark if error else "") + chance.as_percent(places)
        text = marked(value, error, f",.{0 if value % 1 == 0 else places}f", mark)
        return f"{text} {form}".strip()
