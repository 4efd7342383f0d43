"""Jobs whose games are played together, because their card counts share one deal."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ..engines.simulation import block_size, can_share_deal
from ..engines.tasks import Play, PlayTogether
from .effort import counting_effort, games_for_precision
from .job import Job


class Team:
    """Each job keeps its own counts, target and checkpoint. One that cannot share is a team of one.

    A task is for all the jobs that lack the same games, and those that are behind go first. So jobs
    that start from different checkpoints come to share their tasks.
    """

    def __init__(self, jobs: Iterable[Job]) -> None:
        self.jobs = sorted(jobs, key=lambda job: job.cards)

    @property
    def ready(self) -> bool:
        return any(job.ready for job in self.jobs)

    def next_jobs(self) -> list[Job]:
        """The jobs that the next task is for."""
        ready = [job for job in self.jobs if job.ready]
        start, stop = min(job.next_gap for job in ready)
        if stop - start < block_size(ready[0].all_games.scenario):  # it cannot be part of another
            return [job for job in ready if job.next_gap == (start, stop)]
        return [job for job in ready if job.next_gap[0] == start]

    def take(self, jobs: list[Job], games: float) -> Play:
        """Hand out a task of up to about this many games, for the jobs that `next_jobs` gave."""
        if len(self.jobs) == 1:
            return jobs[0].take(games)
        largest, (start, _) = jobs[-1].all_games, jobs[-1].next_gap
        block = block_size(largest.scenario)
        edges = (edge for job in self.jobs if job.ready for edge in job.next_gap if edge > start)
        stop = min(start + max(round(games / block), 1) * block, *edges)
        if any(job.next_gap[1] != stop for job in jobs):  # they go on from the start of a block
            stop -= stop % block
        for job in jobs:
            job.take_up_to(stop)
        fewer = sorted({job.cards for job in jobs})[:-1]
        return PlayTogether(largest.scenario, largest.seed, start, stop, largest.kernel, fewer)

    def effort_left(self) -> float:
        return shared_effort({job: games_expected(job) for job in self.jobs})


def form_teams(jobs: Iterable[Job]) -> list[Team]:
    by_deal: dict[object, list[Job]] = defaultdict(list)
    for job in jobs:
        by_deal[deal_of(job) if can_share_deal(job.all_games.scenario) else job].append(job)
    return list(map(Team, by_deal.values()))


def deal_of(job: Job) -> object:
    """All that jobs must have in common to be played together, if they are nested."""
    scenario = job.all_games.scenario
    return scenario.game, scenario.question, job.all_games.seed


def games_expected(job: Job) -> int:
    """How many more games the job is likely to need."""
    games = 0 if job.error else job.games_left
    if games and job.precision is not None and not (job.reused or job.tally.games):
        # The job aims only at a first few games, which tell it how many it needs.
        return max(games, min(games_for_precision(job.precision), job.all_games.stop))
    return games


def shared_effort(games: Mapping[Job, int]) -> float:
    """The effort of so many games for each job, if they share one deal."""
    effort, dealt = 0.0, 0
    for job in sorted(games, key=lambda job: -job.cards):
        shared = min(games[job], dealt)
        effort += (games[job] - shared) * job.effort + shared * counting_effort(job.all_games)
        dealt = max(dealt, games[job])
    return effort


def speed_up_if_nested(jobs: Iterable[Job]) -> float:
    """How many times faster the games that are left would be played, were they all nested.

    Plain counts are of no use to a nested job, so it would start again from its first game.
    """
    jobs, by_deal = list(jobs), defaultdict[object, dict[Job, int]](dict)
    for job in jobs:
        scenario = job.all_games.scenario
        is_whole_deck = scenario.cards == len(scenario.game.deck or ())
        lost = 0 if scenario.game.nested else job.reused
        by_deal[job if is_whole_deck else deal_of(job)][job] = games_expected(job) + lost
    nested = sum(map(shared_effort, by_deal.values()))
    return sum(team.effort_left() for team in form_teams(jobs)) / nested if nested else 1.0
