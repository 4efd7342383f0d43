"""One card against pay tables, from the keys to the work and its figures: what `pay` does."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from ...config.choices.catalog import Choice
from ...config.choices.option import Option
from ...config.points.maker import USUAL_GAMES
from ...config.read.resolve import Resolver
from ...engines.pay import Budget, price_table
from ...engines.tasks import Errand
from ...formats.callings import parse_calling
from ...formats.pay_tables import PayRow, parse_pay_rows
from ...formats.values import blaming
from ...plan.keys import MAX_GAMES
from ...plan.plan import Plan, Point
from ...rules import Game, Goal, Impossible, InputError, Scenario
from ...rules.pay_table import PayTable, Prize
from ..common.recipes import Found, Recipe, prepare_recipes
from ..common.tables import TablePlan, plan_table, some_shapes
from ..verb import Prepared
from .dataset import VARIABLES

AIM = 0.0004  # for the standard error of a simulated return
AIM_AMONG_OTHERS = 0.002  # where every game deals a whole crowd
_MANY_ROWS = 20  # fewer are usually exact, and quick


def prepare(resolver: Resolver) -> Prepared:
    planned = plan_table(resolver, "table")
    rows_of = cache(_rows)
    tables = {planned.table(point, "table") for point in planned.plan.points}
    unused = []
    if all(row.within for table in tables for row in rows_of(table)):
        unused += ["cards", "pattern"]
        if _sets_the_game(planned.plan):
            warning = "cards and pattern change nothing, since no row has within=end"
            plan = replace(planned.plan, warnings=(*planned.plan.warnings, warning))
            planned = replace(planned, plan=plan)

    def recipe_for(point: Point) -> Recipe:
        return _recipe(planned, point, rows_of(planned.table(point, "table")))

    return prepare_recipes(planned.plan, recipe_for, VARIABLES, unused, currency=planned.currency)


def _sets_the_game(plan: Plan) -> bool:
    """Whether the user chose `cards` or `pattern`. A deck brings its own, which is no choice."""
    games = {
        (point.labels["cards"], point.labels["pattern"])
        for point in plan.points
        if point.scenario and point.scenario.game.deck is None
    }
    is_swept = any(len(plan.axes.get(key, ())) > 1 for key in ("cards", "pattern"))
    return is_swept or bool(games - {(1, "line")})


def _rows(table: Choice) -> list[PayRow]:
    with blaming(str(table)):
        return parse_pay_rows(table.rows.records, table.rows.may_have_decimal_commas)


def _recipe(planned: TablePlan, point: Point, rows: Sequence[PayRow]) -> Recipe:
    choice, price = planned.table(point, "table"), float(point.labels["price"])
    if not price:
        raise InputError("price=0: a return is a share of the price", "give what a card costs")
    table, scenario = _table_and_game(planned, point, rows)
    settings = planned.plan.settings
    aim = settings.precision or (AIM_AMONG_OTHERS if scenario.cards > 1 else AIM)
    # With `precision` the games may have no limit, and a row that is never paid must still stop.
    if_unseen = USUAL_GAMES if point.games == MAX_GAMES else point.games
    budget = Budget(aim * price, point.games, if_unseen)
    may_simulate = table.waits_for_the_end or not settings.exact or scenario.game.calling.wild
    is_slow = may_simulate or len(rows) > _MANY_ROWS
    arguments = table, scenario, settings.exact, point.seed, budget
    texts = {
        "row_pattern": [pattern.label for pattern in choice.rows.patterns],
        "row_within": [str(row.within or "end") for row in rows],
        "row_pays": [row.pays for row in rows],
        "row_shapes": [some_shapes(prize.goal) for prize in table.rows],
    }
    errand = Errand(price_table, arguments, effort=3 if is_slow else 0.02)
    return Recipe(partial(_figures, np.array(texts["row_pays"]), price, aim), texts, [errand])


def _table_and_game(
    planned: TablePlan, point: Point, rows: Sequence[PayRow]
) -> tuple[PayTable, Scenario]:
    """Unless a row waits for the end, the card plays alone, and for the table's patterns."""
    assert point.scenario is not None
    choice, scenario = planned.table(point, "table"), point.scenario
    calling = Option.of("calling", planned.maker.values_of(point)).document
    keys = {"cards": 1, "prizes": 1}
    if "skip_unused" in calling:  # the rows share one calling, so none skips columns on its own
        keys["calling.skip_unused"] = False
    prizes = []
    for number, row in enumerate(rows):
        own = planned.game_of_row(point, choice, number, **keys)
        if own.game.earlier:
            raise InputError(
                "a + plays stages in turn, and a row has just one",
                "for a card that has them all, write a pattern file with all_of",
                plain_fault="it is played in stages, and a row has just one",
                plain_fix="",
            ).after(f"{choice}: {row.place}: ", "pattern", row.place.row)
        prizes.append(Prize(own.game.goal, row.within, row.pays))
    table = PayTable(tuple(prizes), point.labels["rule"] == "all")

    game, goals = scenario.game, [prize.goal for prize in prizes]
    if not table.waits_for_the_end:
        order = parse_calling(calling, game.variant, goals, game.free_space)
        scenario = Scenario(replace(game, goal=goals[0], earlier=(), prizes=1, calling=order), 1)
    elif not game.winnable:
        raise Impossible(
            "within=end needs a game that ends, and the calls cannot complete its pattern"
        )
    for row, goal in zip(rows, goals, strict=True):
        with blaming(str(choice)), blaming(row.place):
            _check_fits(scenario.game, goal, row.within)
    return table, scenario


def _check_fits(game: Game, goal: Goal, within: int | None) -> None:
    """A game that skips columns has fewer balls, and cannot have wild ones in those columns."""
    calls = replace(game, goal=goal, earlier=()).calls
    if within and within > calls:
        raise Impossible(f"within={within} is past the last of the {calls} balls")


def _figures(pays: np.ndarray, price: float, aim: float, found: Found) -> dict[str, Any]:
    (sheet,) = found.errands
    figures: dict[str, Any] = {"games_played": sheet["games"]}
    figures["return_to_player"], figures["stderr_return"] = sheet["mean"] / price
    figures["std_return"], figures["stderr_std_return"] = sheet["deviation"] / price
    figures["hit_rate"], figures["stderr_hit_rate"] = sheet["hit_rate"]
    figures["p_paid"], figures["stderr_p_paid"] = sheet["p_paid"]
    figures["row_return"] = figures["p_paid"] * pays / price
    if np.isnan([*sheet["mean"], *sheet["deviation"], *sheet["hit_rate"]]).any():
        figures["reason"] = "not all of it has an exact answer, and games=0 simulates nothing"
    elif figures["stderr_return"] > 1.1 * aim:
        figures["reason"] = f"the return's error is above the aim of {100 * aim:g}%; raise games"
    return figures
