"""All that a plan asks for: which task comes next, and what each point's answer is so far."""

import time
from collections import defaultdict, deque
from collections.abc import Sequence
from math import inf
from typing import Any

from ..engines.exact import Odds, why_not_exact
from ..engines.simulation import KernelName
from ..engines.tasks import Play, Solve, Task
from ..outcome import Answer
from ..plan import Plan, Point
from ..rules import Game, Scenario
from .checkpoints import CheckpointError, Checkpoints
from .effort import SECONDS_PER_TASK, solve_effort, task_seconds, tasks_per_thread
from .job import Job

_COUNTS_PER_SOLVE = 25
_SAVE_EVERY = 1.0  # seconds


class Work:
    """Points that come to the same games share one job, and jobs take turns."""

    def __init__(self, plan: Plan, kernel: KernelName) -> None:
        self._settings, self.kernel = plan.settings, kernel
        folder = plan.settings.checkpoints
        self._checkpoints = None if folder is None else Checkpoints(folder)
        self.jobs: dict[Play, Job] = {}
        counts: dict[Game, set[int]] = defaultdict(set)
        for point in plan.points:
            if (whole := self._whole(point)) and whole not in self.jobs:
                saved = self._checkpoints.load(whole) if self._checkpoints else ()
                self.jobs[whole] = Job(whole, plan.settings.precision, saved)
            if point.scenario and self._wants_odds(point.scenario):
                counts[point.scenario.game].add(point.scenario.cards)
        self._solves = deque(
            Solve(game, tuple(sorted(cards)[first : first + _COUNTS_PER_SOLVE]))
            for game, cards in counts.items()
            for first in range(0, len(cards), _COUNTS_PER_SOLVE)
        )
        self._odds: dict[Scenario, Odds | str] = {}  # or why they could not be worked out
        self._turns = deque(job for job in self.jobs.values() if job.ready)
        self._unsaved: set[Job] = set()
        self._next_save = 0.0

        self._solving = sum(map(solve_effort, self._solves))
        self._playing = sum(job.games_left * job.effort for job in self.jobs.values())
        self._solved = self._played = 0.0
        self.depth = tasks_per_thread(inf)
        self.games_played, self.kernel_seconds = 0, 0.0

    def _whole(self, point: Point) -> Play | None:
        if not (point.scenario and point.scenario.game.winnable and point.games):
            return None
        return Play(point.scenario, point.seed, 0, point.games, self.kernel, self._settings.won_by)

    def _wants_odds(self, scenario: Scenario) -> bool:
        return self._settings.exact and scenario.game.winnable and not why_not_exact(scenario.game)

    @property
    def _slowness(self) -> float:
        """Seconds for each second of effort, as measured; the guess counts for a little."""
        return (self.kernel_seconds + 0.01) / (self._played + 0.01)

    @property
    def fraction_done(self) -> float:
        done = self._played + self._solved
        return done / (done + max(self._playing + self._solving, 1e-9))

    def seconds_left(self, threads: int) -> float:
        work = max(self._playing * self._slowness + self._solving, 0) / max(threads, 1)
        return work + SECONDS_PER_TASK * (len(self._turns) + len(self._solves))

    def take(self, threads: int) -> tuple[Task, Job | None] | None:
        """The next task, if there is one to start now."""
        return (self._solves.popleft(), None) if self._solves else self.take_games(threads)

    def take_games(self, threads: int, most_seconds: float = inf) -> tuple[Play, Job] | None:
        while self._turns:
            job = self._turns.popleft()
            if job.ready:
                game, left = job.whole.scenario.game, self._playing * self._slowness
                seconds = min(task_seconds(game, threads, left), most_seconds)
                task = job.take(seconds / (job.effort * self._slowness))
                if job.ready:
                    self._turns.append(job)
                return task, job
        return None

    def finish(self, task: Task, job: Job | None, result: Any) -> None:
        if isinstance(task, Solve):
            self._note_odds(task, result)
        elif job is not None and not job.error:
            spans, seconds = result
            games, left, was_ready = task.stop - task.start, job.games_left, job.ready
            job.add(spans)
            if job.ready and not was_ready:  # it has moved on to a larger target
                self._turns.append(job)
            self._unsaved.add(job)
            self._playing += (job.games_left - left) * job.effort
            self._played += games * job.effort
            self.games_played += games
            self.kernel_seconds += seconds
            self.depth = tasks_per_thread(seconds)

    def fail(self, task: Task, job: Job | None, why: str) -> None:
        if isinstance(task, Solve):
            self._note_odds(task, [why] * len(task.cards))
        elif job is not None and not job.error:
            job.error = why
            self._playing -= job.games_left * job.effort

    def _note_odds(self, task: Solve, results: Sequence[Odds | str]) -> None:
        for cards, odds in zip(task.cards, results, strict=True):
            self._odds[Scenario(task.game, cards)] = odds
        self._solving -= solve_effort(task)
        self._solved += solve_effort(task)

    def save(self, now: bool = False) -> None:
        """Write checkpoints, often but never for more than a small share of the time."""
        began = time.monotonic()
        if self._checkpoints is None or not self._unsaved or (began < self._next_save and not now):
            return
        while self._unsaved:
            job = self._unsaved.pop()
            try:
                self._checkpoints.save(job.whole, job.to_save())
            except OSError as error:
                raise CheckpointError(
                    f"cannot write a checkpoint to {self._checkpoints.folder} ({error.strerror}); "
                    "make room, or choose another place with checkpoints=FOLDER"
                ) from None
        self._next_save = began + max(_SAVE_EVERY, 5 * (time.monotonic() - began))

    def job_of(self, point: Point) -> Job | None:
        whole = self._whole(point)
        return self.jobs[whole] if whole else None

    def answer(self, point: Point) -> Answer:
        scenario = point.scenario
        if scenario is None:
            return Answer("skipped", point.why_not)
        if not scenario.game.winnable:
            return Answer("never", "the balls that are called cannot complete the pattern")
        job, found = self.job_of(point), self._odds.get(scenario)
        tally = job.tally if job else None
        odds = found if isinstance(found, Odds) else None
        if failure := (job and job.error) or (found if isinstance(found, str) else ""):
            return Answer("failed", failure, tally, odds)
        if job and not job.finished:
            return Answer("partial", f"stopped after {job.tally.games:,} games", tally, odds)
        if odds is None and self._wants_odds(scenario):
            return Answer("partial", "stopped before the exact answer", tally)
        notes = [why_not_exact(scenario.game) if self._settings.exact else ""]
        if job and job.precision and not job.precise:
            notes.append(f"games={point.games} came before precision={job.precision:g}")
        return Answer("done", "; ".join(filter(None, notes)), tally, odds)
