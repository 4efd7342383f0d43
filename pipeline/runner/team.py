"""Jobs whose games are played together, because their card counts share one deal."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ..engines.simulation import BLOCK, KernelName, can_share_deal
from ..engines.tasks import Play
from .effort import counting_effort, game_effort, games_for_precision
from .job import Job


class Team:
    """Each job keeps its own counts, target and checkpoint. One that cannot share is a team of one.

    A task is for all the jobs that lack the same games, and those that are behind go first. So jobs
    that start from different checkpoints come to share their tasks.
    """

    def __init__(self, jobs: Iterable[Job]) -> None:
        self.jobs = sorted(jobs, key=lambda job: job.cards)
        self.kernel: KernelName = "numpy"

    @property
    def ready(self) -> bool:
        return any(job.ready for job in self.jobs)

    def next_jobs(self) -> list[Job]:
        """The jobs that the next task is for."""
        ready = [job for job in self.jobs if job.ready]
        start, _ = min(job.next_gap for job in ready)
        return [job for job in ready if job.next_gap[0] == start]

    def take(self, jobs: list[Job], games: float) -> Play:
        """Hand out a task of up to about this many games, for the jobs that `next_jobs` gave."""
        start, _ = jobs[-1].next_gap
        edges = (edge for job in self.jobs if job.ready for edge in job.next_gap if edge > start)
        stop = min((start // BLOCK + max(round(games / BLOCK), 1)) * BLOCK, *edges)
        for job in jobs:
            job.take_up_to(stop)
        fewer = tuple(sorted({job.cards for job in jobs})[:-1])
        return replace(jobs[-1].all_games, start=start, stop=stop, kernel=self.kernel, fewer=fewer)

    def effort_left(self, kernel: KernelName) -> float:
        """Each game is dealt once, for the most cards that need it, and counted for the others."""
        effort, dealt = 0.0, 0
        counting = counting_effort(self.jobs[0].all_games.scenario, kernel)
        for job in reversed(self.jobs):
            games = _games_expected(job)
            effort += min(games, dealt) * counting
            if games > dealt:
                effort += (games - dealt) * game_effort(job.all_games.scenario, kernel)
                dealt = games
        return effort


def form_teams(jobs: Iterable[Job]) -> list[Team]:
    by_deal: dict[object, list[Job]] = defaultdict(list)
    for job in jobs:
        scenario = job.all_games.scenario
        deal = scenario.game, scenario.question, job.all_games.seed
        by_deal[deal if can_share_deal(scenario) else job].append(job)
    return list(map(Team, by_deal.values()))


def _games_expected(job: Job) -> int:
    """How many more games the job is likely to need."""
    games = 0 if job.error else job.games_left
    if games and job.precision is not None and not (job.reused or job.tally.games):
        # The job aims only at a first few games, which tell it how many it needs.
        return max(games, min(games_for_precision(job.precision), job.all_games.stop))
    return games
