"""Plan a single point, for the verbs that do not sweep."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..plan.plan import Plan, Point
from ..rules import InputError
from .planner import make_plan
from .planning.points import TooManyToPlay


def plan_one_point(
    verb: str,
    overrides: Sequence[str],
    keys: Mapping[str, Any],
    config_dir: Path | None,
    config_name: str,
    defaults: Mapping[str, Any] | None = None,
) -> tuple[Plan, Point]:
    """The stages of a game count as one point, and the last stands for them all."""
    keys = {"games": 1, **keys}  # enough to check the point, whatever a config file asks for
    try:
        plan = make_plan(
            overrides,
            keys,
            config_dir=config_dir,
            config_name=config_name,
            defaults=defaults,
            verb=verb,
        )
    except TooManyToPlay as error:
        raise InputError(error.cause, "use fewer cards") from None
    for name in plan.points[0].labels:
        values = {point.labels[name] for point in plan.points}
        if name != "stage" and len(values) > 1:
            raise InputError(
                f"{verb} takes one point, and {name} has {len(values)} values",
                f"give one value, or call {verb} for each",
            )
    return plan, plan.points[-1]
