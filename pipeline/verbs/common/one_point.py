"""Plan a single point, for the verbs that do not sweep."""

from typing import NamedTuple

from ...config.assemble import plan_and_maker
from ...config.points.maker import PointMaker, TooManyToPlay
from ...config.read.resolve import Resolver
from ...formats.set_record import SetRecord
from ...plan.plan import Plan, Point
from ...rules import InputError, Scenario


class OnePoint(NamedTuple):
    plan: Plan
    point: Point  # of a game in stages, the last stands for them all
    scenario: Scenario
    maker: PointMaker
    record: SetRecord | None  # that of its deck's set


def plan_one_point(resolver: Resolver) -> OnePoint:
    verb = resolver.table.verb
    try:
        plan, maker = plan_and_maker(resolver)
    except TooManyToPlay as error:
        raise InputError(error.cause, "use fewer cards") from None
    for name in plan.points[0].labels:
        values = {point.labels[name] for point in plan.points}
        if name != "stage" and len(values) > 1:
            raise InputError(
                f"{verb} takes one point, and {name} has {len(values)} values",
                f"give one value, or call {verb} for each",
            )
    point = plan.points[-1]
    assert point.scenario is not None
    record = resolver.sets.record_of(maker.values_of(point)["deck"])
    return OnePoint(plan, point, point.scenario, maker, record)
