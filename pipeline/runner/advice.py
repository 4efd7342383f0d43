"""What a run and a dry run say about where the time goes, and how to finish sooner."""

from ..engines.simulation import form_to_compile
from ..rules.scenario import is_plain
from .effort import NUMPY_SLOWNESS, SECONDS_TO_COMPILE
from .team import Team, speed_up_if_nested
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


def seconds_to_compile(work: Work) -> int:
    """About how long this machine would first spend compiling the kernel; 0 if it need not."""
    if work.kernel != "numba":
        return 0
    examples = {_kind_of_rules(team): team for team in work.teams if team.ready}
    forms = set()
    for team in examples.values():
        largest = team.jobs[-1]
        fewer = [job.cards for job in team.jobs[:1] if job.cards < largest.cards]
        forms.add(form_to_compile(largest.all_games.scenario, fewer))
    return SECONDS_TO_COMPILE * len(forms - {""})


def _kind_of_rules(team: Team) -> object:
    """Teams that agree in this need the same form of the kernel. It is far quicker to find."""
    scenario = team.jobs[-1].all_games.scenario
    game = scenario.game
    deck = game.deck and scenario.cards < len(game.deck)
    loop = is_plain(game, scenario.question), len(team.jobs) > 1
    return game.calling, game.variant.ticket, game.nested, deck, loop


def why_compiling(work: Work, seconds: int, threads: int) -> str:
    """A phrase that begins with "compiling", given the `seconds_to_compile`."""
    phrase = f"compiling the Numba kernel, once for these rules, in about {seconds} s"
    playing = sum(team.effort_left() for team in work.teams) / max(threads, 1)
    if playing * NUMPY_SLOWNESS > playing + seconds:
        return phrase
    return (
        f"{phrase}, so that later runs have the same counts; kernel=numpy would finish sooner, "
        "with other counts"
    )
