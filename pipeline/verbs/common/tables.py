"""Plan a verb that reads a table: a sweep of its keys, with the rows' patterns on each grid."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...config.choices.catalog import Choice
from ...config.points.maker import PointMaker
from ...config.read.layers import Given
from ...config.read.resolve import Resolver
from ...formats.amounts import currency_in, signs_in
from ...formats.programmes import amounts_in
from ...formats.values import blaming
from ...plan.plan import Plan, Point
from ...rules import Goal, Impossible, InputError, Scenario
from .recipes import plan_whole_games

MAX_PLACES = 200_000  # in the dataset, for the rows of all the points
_SHAPES_DRAWN = 3


@dataclass(frozen=True)
class TablePlan:
    plan: Plan  # with one point for each game, whatever its stages
    maker: PointMaker
    currency: str  # how the user writes an amount, as in "${}"

    def table(self, point: Point, key: str) -> Choice:
        choice: Choice = self.maker.values_of(point)[key]
        return choice

    def point_of_row(self, point: Point, table: Choice, row: int, **keys: Any) -> Point:
        """The point with the row's pattern and other choices, and these keys."""
        record = table.rows.records[row]
        with blaming(str(table)), blaming(record.place):
            found = self.maker.with_choices(point, table.rows.choices[row], **keys)
            if found.scenario is None:
                raise self.maker.impossible[-1]
            within, calls = record.cells.get("within", ""), found.scenario.game.calls
            if any(float(limit) > calls for limit in re.findall(r"\d+(?:\.\d+)?", within)):
                raise Impossible(
                    f"{within} is past the last of the {calls} balls", where="within=", key="within"
                )
        return found

    def game_of_row(self, point: Point, table: Choice, row: int, **keys: Any) -> Scenario:
        """The game of that point. Either may raise Impossible."""
        scenario = self.point_of_row(point, table, row, **keys).scenario
        assert scenario is not None
        return scenario


def plan_table(resolver: Resolver, key: str) -> TablePlan:
    """`key` is the one that names the table."""
    verb, given = resolver.table.verb, resolver.assignments
    if key not in given:
        raise InputError(f"{verb} needs a file, as in {verb} {key}.csv")
    plan, maker = plan_whole_games(resolver)
    tables = dict.fromkeys(maker.values_of(point)[key] for point in plan.points)
    rows = max(len(table.rows.records) for table in tables)
    if len(plan.points) * rows > MAX_PLACES:
        raise InputError(
            f"{len(plan.points):,} points of {rows:,} rows are past the limit of {MAX_PLACES:,}",
            "take fewer values at a time",
        )
    return TablePlan(plan, maker, _currency(tables, given))


def _currency(tables: Iterable[Choice], given: Mapping[str, Given]) -> str:
    """The user's way to write an amount. Tables in several currencies get no sign at all."""
    typed = [str(given[key].value).split(",")[0] for key in ("price", "costs") if key in given]
    forms = set()
    for table in tables:
        amounts = amounts_in(table.rows.records)
        forms.add(currency_in([*amounts, *typed]))
        if len(signs := signs_in([currency_in(amounts).format(1), *typed])) > 1:
            mix = f"mix {signs[0]} with {signs[1]}"
            plain = f"the table and the other amounts {mix}"
            raise InputError(f"{table} and the keys {mix}", "use one", plain_fault=plain)
    forms.discard("{}")
    return forms.pop() if len(forms) == 1 else "{}"


def some_shapes(goal: Goal) -> str:
    """The goal's summary, and drawings of a few ways to win. Each kind of shape starts one."""
    count = len(goal.shapes)
    first_of_each_kind = [goal.kinds.index(kind) for kind in dict.fromkeys(goal.kinds)]
    spread = [place * count // _SHAPES_DRAWN for place in range(_SHAPES_DRAWN)]
    drawings = []
    for first in sorted(list(dict.fromkeys(first_of_each_kind + spread))[:_SHAPES_DRAWN]):
        way = [goal.shapes[(first + more) % count] for more in range(goal.need)]
        drawings.append("\n".join(goal.draw(tuple(cell for shape in way for cell in shape))))
    return "\n\n".join([goal.summary, *dict.fromkeys(drawings)])
