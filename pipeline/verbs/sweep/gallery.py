"""Patterns drawn in text, for --show-patterns."""

from ...plan.plan import Plan
from ...rules import Goal

_WIDTH = 80
_MOST_SHAPES = 48


def gallery(plan: Plan) -> str:
    several = any(name.startswith("variant") for name in plan.axes)
    staged = {point.labels["pattern"] for point in plan.points if point.labels.get("stage", 1) != 1}
    shown: dict[str, str] = {}
    for point in plan.points:
        name = str(point.labels["pattern"])
        title = f"{name} on {point.labels['variant']}" if several else name
        if name in staged:
            title += f", stage {point.labels['stage']}"
        if about := plan.descriptions.get(name):
            title += f": {about}"
        if point.scenario is None:
            shown.setdefault(f"{title} ({point.why_not})", "")
        else:
            goal = point.scenario.game.goal
            shown.setdefault(f"{title} ({goal.summary})", _draw(goal))
    return "\n\n".join(f"{title}\n{drawing}".rstrip() for title, drawing in shown.items())


def _draw(goal: Goal) -> str:
    grids = [goal.draw(shape) for shape in goal.shapes[:_MOST_SHAPES]]
    across = _WIDTH // (goal.columns + 1)
    bands = [
        "\n".join(
            "  " + " ".join(rows) for rows in zip(*grids[first : first + across], strict=True)
        )
        for first in range(0, len(grids), across)
    ]
    if more := len(goal.shapes) - len(grids):
        bands.append(f"  and {more:,} more")
    return "\n\n".join(bands)
