"""What a run and a dry run say about ways to finish sooner."""

from .team import speed_up_if_nested
from .work import Work

_WORTH_NESTING = 5  # times faster


def advice_to_nest(work: Work) -> list[str]:
    """One line if the games would be played much faster nested, and otherwise none."""
    speed_up = speed_up_if_nested(work.jobs.values())
    if speed_up < _WORTH_NESTING:
        return []
    return [
        f"nested=true would play these games about {float(f'{speed_up:.2g}'):,.0f} times as fast, "
        "on one deal for all the card counts"
    ]
