"""For a verb whose figures follow from other work: from the user's points to that, and back."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ...config.assemble import plan_and_maker
from ...config.points.maker import PointMaker
from ...config.read.resolve import Resolver
from ...engines.tasks import Errand, Figures
from ...plan.outcome import Answer, Outcome
from ...plan.plan import Plan, Point
from ...results.variables import Variable
from ...rules import Impossible
from ..verb import Prepared

if TYPE_CHECKING:
    from xarray import Dataset


class Found(NamedTuple):
    """What the run found for one recipe: an answer for each of its points, and each errand's."""

    answers: list[Answer]
    errands: list[Figures]


@dataclass(frozen=True)
class Recipe:
    """The work for one of the user's points, and how its figures follow from what is found."""

    figures: Callable[[Found], Mapping[str, Any]]
    texts: Mapping[str, Any] = field(default_factory=dict)  # the variables that need no work
    errands: list[Errand] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)


def plan_whole_games(resolver: Resolver) -> tuple[Plan, PointMaker]:
    """A plan with one point for each game, whatever its stages."""
    plan, maker = plan_and_maker(resolver)
    last_stages = {id(maker.values_of(point)): point for point in plan.points}
    axes = {name: labels for name, labels in plan.axes.items() if name != "stage"}
    return replace(plan, points=tuple(last_stages.values()), axes=axes), maker


def prepare_recipes(
    plan: Plan,
    recipe_for: Callable[[Point], Recipe],
    variables: Mapping[str, Variable],
    unused: Collection[str] = (),
    **attrs: str,
) -> Prepared:
    """A point that cannot exist is skipped, unless none can.

    The dataset gets these `variables` and `attrs`, and has no labels for the `unused` keys.
    """
    recipes: list[Recipe | Impossible] = []
    for point in plan.points:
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
        plan,
        points=tuple(point for recipe in possible for point in recipe.points),
        errands=tuple(errand for recipe in possible for errand in recipe.errands),
        warnings=(*plan.warnings, *warnings),
    )

    def to_dataset(as_it_ran: Plan, outcome: Outcome, command: str) -> "Dataset":
        from ...results.dataset import run_attrs
        from .recipe_dataset import build_dataset

        answers = dict(zip(map(id, work.points), outcome.answers, strict=True))
        figures = [_figures(recipe, answers, outcome.errands) for recipe in recipes]
        asked = replace(as_it_ran, points=plan.points)
        kernel = outcome.kernel if work.simulates else "numpy"
        run = run_attrs(asked.config, asked.choices, kernel, command) | {"verb": plan.keys.verb}
        return build_dataset(asked, figures, variables, unused, run | attrs)

    return Prepared(work, to_dataset)


def _figures(
    recipe: Recipe | Impossible,
    answers: Mapping[int, Answer],
    errands: Mapping[Errand, Figures | str],
) -> dict[str, Any]:
    if isinstance(recipe, Impossible):
        # A sheet's readers type no keys. The terminal's warning has the key, and the fix.
        where = recipe.where.removesuffix(f"{recipe.key}=")
        return {"status": "skipped", "reason": where + (recipe.plain_fault or recipe.fault)}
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
