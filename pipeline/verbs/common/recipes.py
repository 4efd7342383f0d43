"""What `pay` and `night` have in common: from the user's points to the work, and back."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...engines.tasks import Errand, Figures
from ...plan.outcome import Answer, Outcome
from ...plan.plan import Plan, Point
from ...rules import Goal, Impossible
from .tables import TablePlan

if TYPE_CHECKING:
    from xarray import Dataset

_SHAPES_DRAWN = 3


class Found(NamedTuple):
    """What the run found for one recipe: an answer for each of its points, and each errand's."""

    answers: list[Answer]
    errands: list[Figures]


@dataclass(frozen=True)
class Recipe:
    """The work for one of the user's points, and how its figures follow from what is found."""

    figures: Callable[[Found], Mapping[str, Any]]
    texts: Mapping[str, Any]  # the variables that need no work
    errands: list[Errand]
    points: list[Point] = field(default_factory=list)


class Prepared(NamedTuple):
    """The arguments of these names for `run_and_save`."""

    plan: Plan  # of the work
    to_dataset: Callable[[Plan, Outcome, str], "Dataset"]
    write_more: Callable[[Path, "Dataset"], None] | None = None  # into the run's folder


def prepare_work(
    planned: TablePlan, recipe_for: Callable[[Point], Recipe], unused: Collection[str]
) -> Prepared:
    """A point that cannot exist is skipped, unless none can. `unused` keys stay off the dataset."""
    recipes: list[Recipe | Impossible] = []
    for point in planned.plan.points:
        try:
            recipes.append(recipe_for(point) if point.scenario else Impossible(point.why_not))
        except Impossible as error:
            recipes.append(error)
    possible = [recipe for recipe in recipes if isinstance(recipe, Recipe)]
    skipped = [recipe for recipe in recipes if isinstance(recipe, Impossible)]
    if not possible:
        raise skipped[0]
    warnings = [f"skipping {len(skipped)} of the points: {skipped[0]}"] if skipped else []
    work = replace(
        planned.plan,
        points=tuple(point for recipe in possible for point in recipe.points),
        errands=tuple(errand for recipe in possible for errand in recipe.errands),
        warnings=(*planned.plan.warnings, *warnings),
    )

    def to_dataset(as_it_ran: Plan, outcome: Outcome, command: str) -> "Dataset":
        from .recipe_dataset import build_table_dataset

        answers = dict(zip(map(id, work.points), outcome.answers, strict=True))
        figures = [_figures(recipe, answers, outcome.errands) for recipe in recipes]
        plan = replace(as_it_ran, points=planned.plan.points)
        kernel = outcome.kernel if work.simulates else "numpy"
        attrs = {"command": command, "kernel": kernel, "currency": planned.currency}
        return build_table_dataset(plan, figures, unused, attrs)

    return Prepared(work, to_dataset)


def _figures(
    recipe: Recipe | Impossible,
    answers: Mapping[int, Answer],
    errands: Mapping[Errand, Figures | str],
) -> dict[str, Any]:
    if isinstance(recipe, Impossible):
        return {"status": "skipped", "reason": str(recipe)}
    own = [answers[id(point)] for point in recipe.points]
    results = [errands.get(errand) for errand in recipe.errands]
    failures = [each for each in results if isinstance(each, str)]
    failures += [answer.reason for answer in own if answer.status == "failed"]
    if failures:
        return {**recipe.texts, "status": "failed", "reason": failures[0]}
    found = [each for each in results if isinstance(each, Mapping)]
    if len(found) < len(results) or any(answer.status == "partial" for answer in own):
        return {**recipe.texts, "status": "partial", "reason": "stopped before it was finished"}
    return {**recipe.texts, "status": "done", "reason": "", **recipe.figures(Found(own, found))}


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
