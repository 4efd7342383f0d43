"""One card against pay tables, from the keys to the work and its figures: what `pay` does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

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
from ...plan.outcome import Outcome
from ...plan.plan import Plan, Point
from ...results.folder import check_folder
from ...rules import Game, Goal, Impossible, InputError, Scenario
from ...rules.pay_table import PayTable, Prize, Target
from ..common.recipes import Found, Recipe, prepare_recipes
from ..common.tables import TablePlan, plan_table, some_shapes
from ..verb import Prepared
from .dataset import OF_A_TARGET, VARIABLES, figures_of, with_bands_apart
from .target import TOLERANCE, tuned_files, tuned_prizes

if TYPE_CHECKING:
    from xarray import Dataset

AIM = 0.0004  # for the standard error of a simulated return
AIM_AMONG_OTHERS = 0.002  # where a game may deal a whole crowd, unless there is a target
MOST_BANDS = 10  # values of `plays`, and of `confidence`
_MANY_ROWS = 20  # fewer are usually exact, and quick
_NOT_EXACT = "not all of it has an exact answer, and no games were to be simulated"
_OUT_OF_GAMES = "the return's error is above the aim of {:g}%, as the games for a row ran out"


def prepare(resolver: Resolver) -> Prepared:
    pricing = _Pricing(resolver)
    next_round = pricing.tune if pricing.has_target else None
    return Prepared(pricing.round.plan, pricing.to_dataset, pricing.advice, next_round=next_round)


class _Pricing:
    """The tables are priced as they are. With a target they are then tuned, and priced afresh."""

    def __init__(self, resolver: Resolver) -> None:
        self._planned, self._rows_of = plan_table(resolver, "table"), cache(_rows)
        plan = self._planned.plan
        self._bands = plan.config["plays"], plan.config["confidence"]
        if not all(0 < len(each) <= MOST_BANDS for each in self._bands):
            raise InputError(f"plays and confidence each take from 1 to {MOST_BANDS} values")
        self.has_target = "target" in plan.points[0].labels
        self._unused, warnings = [] if self.has_target else ["round"], []
        if not self.has_target and any(point.labels["round"] != 1 for point in plan.points):
            warnings.append("round changes nothing without a target")
        tables = {self._planned.table(point, "table") for point in plan.points}
        if all(row.within and not row.or_end for table in tables for row in self._rows_of(table)):
            self._unused += ["cards", "pattern"]
            if _sets_the_game(plan):
                warnings.append("cards and pattern change nothing, since no row has within=end")
        self._plan = replace(plan, warnings=(*plan.warnings, *warnings))
        self._names = {
            id(point): "tuned.csv" if len(plan.points) == 1 else f"tuned-{number}.csv"
            for number, point in enumerate(plan.points * self.has_target, 1)
        }
        if plan.settings.output and self.has_target:
            check_folder(plan.settings.output, dict.fromkeys(self._names.values(), b""))
        self._files: dict[str, bytes] = {}
        self._is_tuned, self._lacks_games = False, False
        self.round = self._prepare(self._draft)

    def _prepare(self, recipe_for: Callable[[Point], Recipe]) -> Prepared:
        variables = VARIABLES | (OF_A_TARGET if self.has_target else {})
        currency = self._planned.currency
        return prepare_recipes(self._plan, recipe_for, variables, self._unused, currency=currency)

    def to_dataset(self, plan: Plan, outcome: Outcome, command: str) -> "Dataset":
        return with_bands_apart(self.round.to_dataset(plan, outcome, command), *self._bands)

    def advice(self, _: "Dataset") -> Iterator[str]:
        """A sheet is for readers who type no keys, so this goes to the terminal."""
        if self._lacks_games:
            yield "for all the figures, to the error that is aimed for, raise games"

    def tune(self, outcome: Outcome) -> Plan | None:
        if self._is_tuned or any(isinstance(each, str) for each in outcome.errands.values()):
            return None
        self._is_tuned, self.round = True, self._prepare(partial(self._tuned, outcome.errands))
        return replace(self.round.plan, inputs={**self._plan.inputs, **self._files})

    def _draft(self, point: Point) -> Recipe:
        rows, price = self._rows_of(self._planned.table(point, "table")), point.labels["price"]
        if not price:
            raise InputError("price=0: a return is a share of the price", "give what a card costs")
        if not self.has_target:
            return self._recipe(point, rows)
        fixed = tuple(place for place, row in enumerate(rows) if row.is_fixed)
        recipe = self._recipe(
            point, rows, Target(float(point.labels["target"]) * float(price), fixed)
        )
        untuned = {"status": "partial", "reason": "stopped before it was tuned"}
        return replace(recipe, figures=lambda _: untuned)

    def _tuned(self, priced: Mapping[Errand, Any], point: Point) -> Recipe:
        (errand,), choice = self._draft(point).errands, self._planned.table(point, "table")
        (table, *_, budget), draft = errand.arguments, priced[errand]
        step, price = float(point.labels["round"]), float(point.labels["price"])
        pays, why = tuned_prizes(table, draft["p_paid"][0], budget.target, step, price)
        before, name = self._rows_of(choice), self._names[id(point)]
        rows = [row._replace(pays=each) for row, each in zip(before, pays, strict=True)]
        self._files |= tuned_files(name, choice, rows, self._planned.currency)
        recipe = self._recipe(point, rows, why_missed=why + f" ({name})" * (len(self._names) > 1))
        texts = {
            "row_draft_pays": [row.pays for row in before],
            "row_fixed": ["yes" * row.is_fixed for row in rows],
            "tuned_file": name,
        }
        texts["draft_return"], texts["stderr_draft_return"] = draft["mean"] / price
        return replace(recipe, texts={**recipe.texts, **texts})

    def _recipe(
        self,
        point: Point,
        rows: Sequence[PayRow],
        target: Target | None = None,
        why_missed: str = "",
    ) -> Recipe:
        choice, price = self._planned.table(point, "table"), float(point.labels["price"])
        table, scenario = _table_and_game(self._planned, point, rows)
        settings, pays = self._plan.settings, [row.pays for row in rows]
        aim = AIM_AMONG_OTHERS if scenario.cards > 1 and not self.has_target else AIM
        aim = settings.precision or aim
        # With `precision` games may have no limit, and a row that is never paid must still stop.
        if_unseen = USUAL_GAMES if point.games == MAX_GAMES else point.games
        budget = Budget(aim * price, point.games, if_unseen, target)
        may_simulate = table.waits_for_the_end or not settings.exact or scenario.game.calling.wild
        is_slow = may_simulate or len(rows) > _MANY_ROWS
        arguments = table, scenario, settings.exact, point.seed, budget
        texts = {
            "row_name": [row.name for row in rows],
            "row_group": [row.group for row in rows],
            "row_pattern": [pattern.label for pattern in choice.rows.patterns],
            "row_within": [row.limit for row in rows],
            "row_pays": pays,
            "row_shapes": [some_shapes(prize.goal) for prize in table.rows],
        }

        def figures(found: Found) -> dict[str, Any]:
            own = figures_of(found.errands[0], pays, price, *self._bands)
            reasons = _shortfalls(own, aim)
            self._lacks_games |= bool(reasons)
            if why_missed and abs(own["return_to_player"] - point.labels["target"]) > TOLERANCE:
                reasons.insert(0, why_missed)
            return own | {"reason": "; ".join(reasons)}

        return Recipe(figures, texts, [Errand(price_table, arguments, 3 if is_slow else 0.02)])


def _shortfalls(figures: Mapping[str, Any], aim: float) -> list[str]:
    whole = [figures[name] for name in ("return_to_player", "std_return", "hit_rate")]
    if np.isnan(whole).any() or "return_low" not in figures:
        return [_NOT_EXACT]
    return [_OUT_OF_GAMES.format(100 * aim)] if figures["stderr_return"] > 1.1 * aim else []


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
    prizes, groups = [], [row.group for row in rows]
    for number, row in enumerate(rows):
        own = planned.game_of_row(point, choice, number, **keys)
        if own.game.earlier:
            raise InputError(
                "a + plays stages in turn, and a row has just one",
                'for a card that has them all, join them with "and"',
                plain_fault="it is played in stages, and a row has just one",
                plain_fix="",
            ).after(f"{choice}: {row.place}: ", "pattern", row.place.row)
        group = number if point.labels["rule"] == "all" else groups.index(row.group)
        prizes.append(Prize(own.game.goal, row.within, row.pays, group, row.or_end))
    table = PayTable(tuple(prizes))

    game, goals = scenario.game, [prize.goal for prize in prizes]
    if not table.waits_for_the_end:
        order = parse_calling(calling, game.variant, goals, game.free_space)
        scenario = Scenario(replace(game, goal=goals[0], earlier=(), prizes=1, calling=order), 1)
    elif not game.winnable:
        raise Impossible(
            "a row waits for the end, but the calls cannot complete the game's pattern"
        )
    for row, goal in zip(rows, goals, strict=True):
        with blaming(str(choice)), blaming(row.place):
            _check_fits(scenario.game, goal, row.within)
    return table, scenario


def _check_fits(game: Game, goal: Goal, within: int | None) -> None:
    """A game that skips columns has fewer balls, and cannot have wild ones in those columns."""
    calls = replace(game, goal=goal, earlier=()).calls
    if within and within > calls:
        fault = f"{within} is past the last of the {calls} balls"
        raise Impossible(fault, where="within=", key="within")
