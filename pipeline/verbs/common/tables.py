"""Plan `pay` and `night`: a sweep of their keys, with a table's patterns laid on each grid."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...config.assemble import plan_and_maker
from ...config.choices.catalog import Choice
from ...config.points.maker import PointMaker
from ...config.read.key_names import key_of_another_verb
from ...config.read.layers import Given
from ...config.read.request import read_request
from ...config.read.resolve import Resolver
from ...formats.amounts import currency_in, signs_in
from ...formats.programmes import amounts_in
from ...formats.python_tables import as_tables
from ...formats.values import blaming
from ...plan.keys import KEYS
from ...plan.money_keys import TABLE_KEYS
from ...plan.plan import Plan, Point
from ...rules import Impossible, InputError, Scenario

MAX_PLACES = 200_000  # in the dataset, for the rows of all the points
_TABLE_OF = {"pay": "table", "night": "programme"}
_NOT_FOR = {"pay": ("my_cards",), "night": ("my_cards", "cards", "pattern", "prizes")}


@dataclass(frozen=True)
class TablePlan:
    plan: Plan  # with one point for each game, whatever its stages
    maker: PointMaker
    currency: str  # how the user writes an amount, as in "${}"

    def table(self, point: Point, key: str) -> Choice:
        choice: Choice = self.maker.values_of(point)[key]
        return choice

    def game_of_row(self, point: Point, table: Choice, row: int, **keys: int) -> Scenario:
        """The point's game with the row's pattern and these keys. It may raise Impossible."""
        record, pattern = table.rows.records[row], table.rows.patterns[row]
        with blaming(str(table)), blaming(record.place):
            found = self.maker.with_pattern(point, pattern, **keys)
            if found.scenario is None:
                raise self.maker.impossible[-1]
            within, calls = record.cells.get("within", ""), found.scenario.game.calls
            if within.lower() not in ("", "end") and float(within) > calls:
                raise Impossible(
                    f"{within} is past the last of the {calls} balls", where="within=", key="within"
                )
        return found.scenario


def plan_table(
    verb: str,
    overrides: Sequence[str],
    keys: Mapping[str, Any],
    config_dir: Path | None,
    config_name: str,
    defaults: Mapping[str, Any],
    adjust: Callable[[Resolver], None] = lambda _: None,
) -> TablePlan:
    """`defaults` also give the values of the verb's own keys, so that every run names them."""
    keys = {key: as_tables(key, each) if key in TABLE_KEYS else each for key, each in keys.items()}
    resolver, as_typed = read_request(overrides, keys, config_dir, config_name, defaults)
    given = resolver.assignments
    for key in given:
        if KEYS.get(key) and KEYS[key].group in _NOT_FOR[verb]:
            if given[key].layer and given[key].file is None:
                raise key_of_another_verb(key, verb)
            given[key] = Given(KEYS[key].default)
    resolver.default_to("within", None)  # the table has the limits, and not the deck's set
    if _TABLE_OF[verb] not in given:
        raise InputError(f"{verb} needs a file, as in {verb} {_TABLE_OF[verb]}.csv")
    if "attendance" in given and "players" in given:
        if given["attendance"].layer == given["players"].layer:
            raise InputError("players and attendance both say how many come", "keep one")
        del given[min("attendance", "players", key=lambda key: given[key].layer)]
    for key, value in defaults.items():
        if key != "players" or "attendance" not in given:
            given.setdefault(key, Given(value))

    adjust(resolver)
    plan, maker = plan_and_maker(resolver, as_typed, verb)
    last_stages = {id(maker.values_of(point)): point for point in plan.points}
    axes = {name: labels for name, labels in plan.axes.items() if name != "stage"}
    plan = replace(plan, points=tuple(last_stages.values()), axes=axes)
    tables = dict.fromkeys(maker.values_of(point)[_TABLE_OF[verb]] for point in plan.points)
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
