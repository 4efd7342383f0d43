"""A search for each of the user's points. They go in rounds, and a round is one plan."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import TYPE_CHECKING, Any

from ...config.read.resolve import Resolver
from ...engines.break_even import MONEY_ROUNDING
from ...engines.simulation import can_share_deal
from ...formats.programmes import MAX_PLAYERS
from ...plan.key import Key
from ...plan.keys import MAX_CARDS
from ...plan.outcome import Outcome
from ...plan.plan import Plan, Point
from ...results.variables import Variable, with_error
from ...rules import InputError
from ..verb import Prepared
from . import GAME_ONLY, NIGHT_ONLY, VERB
from .figures import FIGURES, OF_A_NIGHT, OF_THE_WINNERS
from .request import read_request
from .search import ENDS, Reading, Search
from .trials import Games, Nights, Trial

if TYPE_CHECKING:
    from xarray import Dataset

MAX_ANSWERS = 1000
_ROUNDING = 1e-12  # as a share of the target
_CENTS = 100  # a price is searched in hundredths
_USUALLY_UP_TO = {"cards": 10**6, "price": 10**6, "players": 2000}
_USUALLY_SIMULATED = 10**4  # cards
_SCOUTING = 50  # a first search plays one game in so many, to show where the rest are needed
_FEWEST_TO_SCOUT = 200
_LIMIT = Key("within", "swept", label="call limit", units="calls")


def prepare(resolver: Resolver) -> Prepared:
    solver = _Solver(resolver)
    return Prepared(solver.first_round(), solver.to_dataset, next_round=solver.next_round)


@dataclass
class _Question:
    """One of the user's points, and how its search stands."""

    point: Point
    limit: int  # its `within`, or 0
    search: Search
    games: int  # that its search plays at each value; fewer than the point's while it scouts
    why_none: InputError | None = None  # why a value has no figure
    is_done: bool = False


class _Solver:
    def __init__(self, resolver: Resolver) -> None:
        self._key, self._figure = read_request(resolver)
        self._source = (Nights if self._key in OF_A_NIGHT else Games)(resolver, self._figure)
        self._plan = plan = self._source.plan
        if self._key in resolver.used:
            raise InputError(f"${{{self._key}}} has no value, as {self._key} is solved for")
        self._limits: list[int] = plan.config["within"]
        self._check_needs()
        if (count := len(plan.points) * max(len(self._limits), 1)) > MAX_ANSWERS:
            raise InputError(
                f"{count:,} answers are past the limit of {MAX_ANSWERS:,}", "take fewer at a time"
            )
        self._questions = [
            self._question(point, limit) for point in plan.points for limit in self._limits or [0]
        ]
        self._asked: list[tuple[_Question, int, Trial]] = []
        self._work, self._kernels = plan, set[str]()

    def _check_needs(self) -> None:
        points, needs = self._plan.points, FIGURES[self._figure].needs
        for name in needs:
            is_set = self._limits if name == "within" else any(p.labels.get(name) for p in points)
            if name != self._key and not is_set:
                fix = "write pattern=line+blackout" if name == "stage" else f"add {name}=NUMBER"
                raise InputError(f"{self._figure} needs {name}", fix)
        if "within" not in needs:
            self._limits = []
        prizes = self._plan.config.get("prizes")
        if self._key == "cards" and isinstance(prizes, list) and "all" in prizes:
            raise InputError("prizes=all cannot be labelled beside numbers", "solve it apart")

    def _question(self, point: Point, limit: int) -> _Question:
        key, figure = self._key, FIGURES[self._figure]
        first, last = self._range(point)
        target = float(point.labels[self._figure])
        rounding = max(_ROUNDING * abs(target), MONEY_ROUNDING if figure.form == "money" else 0)
        search = Search(target, first, last, key in figure.turns_with, rounding)
        question = _Question(point, limit, search, point.games)
        up_to = self._plan.config.get("up_to") or _USUALLY_UP_TO.get(key, last)
        search.last = max(min(last, round(up_to * _CENTS if key == "price" else up_to)), first)
        if key == "my_cards":  # with no card, a player has no chance
            search.readings[0] = Reading(0, 0, 0, 0)

        # Whether a large value is simulated decides how boldly to search.
        probe = next(self._trials(question, [min(search.last, _USUALLY_SIMULATED)]), None)
        played = [each.scenario for each in probe[1].points if each.games] if probe else []
        question.why_none = None
        if key == "price" or (not played and key in ("cards", "within", "players")):
            search.at_once = 32 if key != "price" else 15
            search.growth = 4 if search.may_turn or key == "players" else inf
        elif played and key not in OF_A_NIGHT:
            if point.games >= _SCOUTING * _FEWEST_TO_SCOUT:
                question.games = point.games // _SCOUTING
            if key == "cards" and played[0] and can_share_deal(replace(played[0], cards=first)):
                search.at_once = 100
            if key == "cards" and not self._plan.config.get("up_to"):
                search.last = max(min(search.last, _USUALLY_SIMULATED), first)
        return question

    def _range(self, point: Point) -> tuple[int, int]:
        """The first and the last value that the key can have beside the point's other keys."""
        if self._key == "cards":
            values = self._source.maker.values_of(point)
            first = max(int(point.labels["prizes"]), values["my_cards"])
            first = max(values["my_cards"], 1) if values["prizes"] == "all" else first
            return first, self._source.maker.size_of(values["deck"]) or MAX_CARDS
        if self._key == "within":
            return 1, point.scenario.game.calls if point.scenario else 1
        if self._key in OF_A_NIGHT:
            return (0, MAX_CARDS) if self._key == "price" else (1, MAX_PLAYERS)
        return 1, int(point.labels["cards"])

    def _trials(self, question: _Question, values: list[int]) -> Iterator[tuple[int, Trial]]:
        """A value at which the game cannot be played is noted as one that has no figure."""
        for value in values:
            changes: dict[str, Any] = {"games": question.games, "limit": question.limit}
            if self._key == "within":  # one game gives them all
                changes |= {"limit": value, "within": tuple(values)}
            else:
                changes[self._key] = value / _CENTS if self._key == "price" else value
                changes["within"] = (question.limit,) if question.limit else ()
            try:
                yield value, self._source.trial(question.point, changes)
            except InputError as error:
                question.why_none = question.why_none or error

    def first_round(self) -> Plan:
        """Raises the reason if no point can be played at all."""
        if work := self._plan_round():
            return work
        raise next(each.why_none for each in self._questions if each.why_none)

    def next_round(self, outcome: Outcome) -> Plan | None:
        self._kernels |= set(outcome.kernel.split(", ")) - {"none"}
        if _failure(outcome):
            return None
        readings = self._source.read([trial for *_, trial in self._asked], self._work, outcome)
        for (question, value, _), reading in zip(self._asked, readings, strict=True):
            question.search.readings[value] = reading
        return self._plan_round()

    def _plan_round(self) -> Plan | None:
        self._asked = []
        for question in self._questions:
            while values := self._wanted(question):
                trials = dict(self._trials(question, values))
                question.search.readings |= dict.fromkeys({*values} - trials.keys(), Reading())
                self._asked += [(question, value, trial) for value, trial in trials.items()]
                if trials:
                    break
        points = tuple(point for *_, trial in self._asked for point in trial.points)
        errands = tuple(errand for *_, trial in self._asked for errand in trial.errands)
        self._work = replace(self._plan, points=points, errands=errands)
        return self._work if self._asked else None

    def _wanted(self, question: _Question) -> list[int]:
        values = [] if question.is_done else question.search.wanted()
        if not values and question.games < question.point.games:  # the scouting is over
            values, question.games = question.search.start_again(), question.point.games
        question.is_done = not values
        return values

    def to_dataset(self, as_it_ran: Plan, outcome: Outcome, command: str) -> "Dataset":
        from ...results.dataset import run_attrs
        from ..common.recipe_dataset import build_dataset

        key, plan = self._key, self._plan
        unused = {key, *FIGURES, *(GAME_ONLY if key in OF_A_NIGHT else NIGHT_ONLY)} - {self._figure}
        config = {name: value for name, value in as_it_ran.config.items() if name not in unused}
        keys = replace(VERB, keys=(*VERB.keys, _LIMIT)).table()
        keys.taken = [name for name in keys.taken if keys[name].group not in unused]
        points = tuple(replace(each.point, labels=self._labels(each)) for each in self._questions)
        axes = {**plan.axes, "within": tuple(self._limits)}
        asked = replace(plan, points=points, axes=axes, keys=keys)
        figures = [self._answer(question, _failure(outcome)) for question in self._questions]
        attrs = run_attrs(config, plan.choices, ", ".join(sorted(self._kernels)) or "none", command)
        attrs |= {"verb": VERB.name, "key": key, "figure": self._figure}
        attrs["currency"] = self._source.currency
        return build_dataset(asked, figures, _variables(key, self._figure), unused, attrs)

    def _labels(self, question: _Question) -> dict[str, Any]:
        labels = {**question.point.labels, **({"within": question.limit} if question.limit else {})}
        if self._key == "cards" and self._plan.config.get("prizes") == "all":
            labels["prizes"] = "all"
        return labels

    def _answer(self, question: _Question, failure: str) -> dict[str, Any]:
        if not question.is_done:
            status = "failed" if failure else "partial"
            return {"status": status, "reason": failure or "stopped before it was finished"}
        found: dict[str, Any] = question.search.answer()
        if self._key == "price":
            found |= {name: value / _CENTS for name, value in found.items() if "at_" not in name}
        if "least" in found:
            return found | {"status": "done", "reason": ""}
        if found.get("last_tried"):
            reason = f"no value of {self._key} up to {found['last_tried']:,} reaches the target"
            if question.why_none:
                reason += f"; past that, {question.why_none}"
            elif self._figure in OF_THE_WINNERS and found["last_tried"] < question.search.last:
                reason += "; past that, too few winners are counted to tell; raise max_winners"
            return found | {"status": "never", "reason": reason}
        if question.why_none:
            return {"status": "skipped", "reason": str(question.why_none)}
        is_won = not question.point.scenario or question.point.scenario.game.winnable
        reason = f"{self._figure} is not known here" if is_won else "nobody can win this game"
        return {"status": "never", "reason": reason}


def _failure(outcome: Outcome) -> str:
    reasons = [answer.reason for answer in outcome.answers if answer.status == "failed"]
    reasons += [each for each in outcome.errands.values() if isinstance(each, str)]
    return reasons[0] if reasons else ""


def _variables(key: str, figure: str) -> dict[str, Variable]:
    units = {"within": "calls", "price": "money", "players": "players"}.get(key, "cards")
    of_figure = {"chance": "1", "": "cards"}.get(FIGURES[figure].form, FIGURES[figure].form)
    variables = {
        "least": Variable(f"smallest {key} at which {figure} has reached the target", units),
        "most": Variable(f"largest {key} at which {figure} has not passed the target", units),
        "nearest": Variable(f"{key} that comes nearest to a target that is out of reach", units),
    }
    for name in list(variables):
        variables |= with_error(f"at_{name}", Variable(f"{figure} at {name}", of_figure))
    for name in ("least", "most"):
        for end in ENDS:
            variables[f"{end}_{name}"] = Variable(f"{end} that {name} is likely to be", units)
    variables["crosses_back"] = Variable(f"{key} at which {figure} was seen to be back", units)
    return variables | {"last_tried": Variable(f"largest {key} that was tried", units)}
