"""Choose the kernel that finishes sooner. Both give the same counts, so nothing else matters."""

from collections import defaultdict
from collections.abc import Iterable

from ..engines.simulation import KernelName, form_to_compile
from ..rules.scenario import is_plain
from .clusters import on_worker
from .effort import SECONDS_TO_COMPILE, SECONDS_TO_LOAD, SECONDS_TO_START_NUMPY
from .team import Team


def choose_kernels(teams: Iterable[Team], asked: KernelName, threads: int, is_here: bool) -> int:
    """Set each team's kernel. Returns about how many seconds this machine will spend compiling.

    Workers that are not `is_here` are taken to have compiled nothing. A team that is worth Numba's
    wait gets "auto", so that those without Numba can still play.
    """
    by_form: dict[object, list[Team]] = defaultdict(list)
    for team in teams:
        team.kernel = "numba" if asked == "numba" else "numpy"
        if team.ready:
            by_form[_kind_of_rules(team)].append(team)
    savings = {form: _seconds_saved(each, threads) for form, each in by_form.items()}
    if asked == "numpy" or (asked == "auto" and sum(savings.values()) < SECONDS_TO_LOAD):
        return 0  # without so much as importing Numba
    if is_here and on_worker.library_problem("numba"):
        return 0

    compiled = {""}  # the names of the forms that are, or will be by then
    for form in sorted(savings, key=lambda form: -savings[form]):
        name = _form_to_compile(by_form[form][0]) if is_here else str(form)
        if asked == "numba" or name in compiled or savings[form] > SECONDS_TO_COMPILE:
            compiled.add(name)
            for team in by_form[form]:
                team.kernel = asked
    return SECONDS_TO_COMPILE * (len(compiled) - 1) if is_here else 0


def _seconds_saved(teams: list[Team], threads: int) -> float:
    """By playing with Numba. NumPy holds the GIL between its steps, so threads help it less."""
    threads = max(threads, 1)
    with_numpy = sum(team.effort_left("numpy") for team in teams) / threads**0.7
    with_numpy += len(teams) * SECONDS_TO_START_NUMPY
    return float(with_numpy - sum(team.effort_left("numba") for team in teams) / threads)


def _kind_of_rules(team: Team) -> object:
    """Teams that agree in this need the same form of the kernel. It is far quicker to find."""
    scenario = team.jobs[-1].all_games.scenario
    game = scenario.game
    tickets = game.deck is None and game.variant.ticket is not None
    part_of_deck = scenario.cards < len(game.deck or ())
    plain = is_plain(game, scenario.question) and not (part_of_deck and len(team.jobs) > 1)
    return tickets, part_of_deck, plain


def _form_to_compile(team: Team) -> str:
    largest = team.jobs[-1]
    fewer = [job.cards for job in team.jobs[:1] if job.cards < largest.cards]
    return form_to_compile(largest.all_games.scenario, fewer)
