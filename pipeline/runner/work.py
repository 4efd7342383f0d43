"""All that a plan asks for: which task comes next, and what each point's answer is so far."""

import logging
import time
from collections import OrderedDict, defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import inf
from typing import Any, NamedTuple

from ..engines.exact import Odds, why_not_exact
from ..engines.tasks import UNFINISHED, Counted, Errand, Figures, Force, Play, Reply, Solve, Task
from ..engines.within import EarlyWin
from ..plan.outcome import Answer
from ..plan.plan import Plan, Point
from ..rules import Game, Question, Scenario
from ..support.logs import copy_to_run_log
from .checkpoints import Checkpoints
from .effort import (
    NUMPY_SLOWNESS,
    SECONDS_PER_SMALL_TASK,
    batch_seconds,
    counts_per_solve,
    play_effort,
    solve_effort,
    task_seconds,
)
from .forecast import Forecast
from .job import Job, Span
from .kernels import choose_kernels
from .monitor import Progress
from .team import Team, form_teams

logging.getLogger(Checkpoints.__module__).addFilter(copy_to_run_log)

_SAVE_EVERY = 1.0  # seconds
_WORTH_KEEPING = 0.2  # seconds of effort, for an errand


class Assignment(NamedTuple):
    """A task, and the jobs whose games it plays, if it plays any."""

    task: Task
    jobs: Sequence[Job] = ()

    @property
    def is_given_up(self) -> bool:
        return bool(self.jobs) and all(job.error for job in self.jobs)


def effort_of(task: Play) -> float:
    return (task.stop - task.start) * play_effort(task.scenario, task.kernel, len(task.cards))


class Work:
    """Points that come to the same games share one job, and teams of jobs take turns."""

    def __init__(self, plan: Plan) -> None:
        self._settings = plan.settings
        self._why_not_exact = cache(why_not_exact)
        folder = plan.settings.checkpoints
        self._checkpoints = None if folder is None else Checkpoints(folder)
        self.jobs: dict[Play, Job] = {}  # by all the games that it may play
        for point in plan.points:
            all_games = self._all_games(point)
            if all_games is not None and all_games not in self.jobs:
                self.jobs[all_games] = self._start_job(all_games)
        self.teams = form_teams(self.jobs.values())
        self._team_of = {job: team for team in self.teams for job in team.jobs}
        self._turns = OrderedDict[Team, None]()  # a queue of the teams that have games to hand out
        self._solves: deque[Solve | Force | Errand] = deque(self._plan_solves(plan.points))
        self._solves += filter(None, dict.fromkeys(map(self._force_of, plan.points)))
        self.errands: dict[Errand, Figures | str] = {}  # or why one failed
        for errand in dict.fromkeys(plan.errands):
            kept = self._checkpoints.load_figures(errand) if self._checkpoints else None
            if kept and UNFINISHED not in kept:
                self.errands[errand] = kept
            else:
                self._solves.append(replace(errand, so_far=kept))
        self._early_wins: dict[Force, dict[int, EarlyWin] | str] = {}  # or why there are none
        self._odds: dict[Scenario, Odds | str] = {}  # or why they could not be worked out
        self._unsaved: set[Job] = set()
        self._unsaved_figures: dict[Errand, Figures] = {}
        self._next_save = 0.0
        self._has_sent_games = False
        self.has_slow_workers = False  # that play with NumPy what others play with Numba

        self._forecast = Forecast()
        self._forecast.exact.effort_left = sum(map(solve_effort, self._solves))
        self._effort_left: dict[Team, float] = {}
        for team in self.teams:
            self._reckon(team)
        self.games_played = 0
        self.kernels_used: set[str] = set()

    def _start_job(self, all_games: Play) -> Job:
        precision, stored = self._settings.precision, self._checkpoints
        if stored is None:
            return Job(all_games, precision)
        return Job(all_games, precision, stored.load(all_games), stored.earlier_games(all_games))

    def choose_kernels(self, threads: int, is_here: bool) -> int:
        """Call this before any games are taken. Returns the seconds to be spent compiling here."""
        seconds = choose_kernels(self.teams, self._settings.kernel, threads, is_here)
        for team in self.teams:
            self._reckon(team)
        return seconds

    def _all_games(self, point: Point) -> Play | None:
        if not (point.played and point.scenario and point.scenario.game.winnable and point.games):
            return None
        return Play(point.played, point.seed, 0, point.games)

    def _wants_odds(self, scenario: Scenario) -> bool:
        game, cards = scenario.game, scenario.cards
        return self._settings.exact and game.winnable and not self._why_not_exact(game, cards)

    def _force_of(self, point: Point) -> Force | None:
        """What gives the point's figures for `within`, if they are not exact."""
        scenario = point.scenario
        if not (scenario and scenario.question.within and self._all_games(point)):
            return None
        plain_games = point.games if self._settings.precision is None else 0
        force = Force(scenario, point.seed, point.games, plain_games)
        return None if self._wants_odds(scenario) else force

    def _plan_solves(self, points: Sequence[Point]) -> deque[Solve]:
        card_counts: dict[tuple[Game, Question], set[int]] = defaultdict(set)
        for scenario in (point.scenario for point in points):
            if scenario and self._wants_odds(scenario):
                card_counts[scenario.game, scenario.question].add(scenario.cards)
        solves: deque[Solve] = deque()
        for (game, question), unsorted in card_counts.items():
            cards, at_once = tuple(sorted(unsorted)), counts_per_solve(game)
            for first in range(0, len(cards), at_once):
                solves.append(Solve(game, cards[first : first + at_once], question))
        return solves

    def _reckon(self, team: Team) -> None:
        """Bring the turns and the forecast up to date with what a team has left."""
        if team.ready:
            self._turns.setdefault(team)
        effort = team.effort_left(team.kernel)
        self._forecast.games.effort_left += effort - self._effort_left.get(team, 0)
        self._effort_left[team] = effort

    @property
    def kernel_seconds(self) -> float:
        return self._forecast.games.seconds_spent

    def progress(self, threads: int) -> Progress:
        fraction = self._forecast.fraction_done(threads, len(self._turns) + len(self._solves))
        return Progress(fraction, self.games_played, self.seconds_left(threads))

    def seconds_left(self, threads: int) -> float:
        return self._forecast.seconds_left(threads, len(self._turns) + len(self._solves))

    def take(self, threads: int) -> list[Assignment]:
        """The next batch: one task, several small ones, or none if there is none to start now."""
        if not self._has_sent_games and (games := self.take_games(threads, most_seconds=0)):
            self._has_sent_games = True  # one block, to load the kernel while others solve
            return [Assignment(*games)]
        batch: list[Assignment] = []
        room = batch_seconds(threads, self.seconds_left(threads=1))
        while not batch or room > 0:
            if self._solves:
                solve = self._solves.popleft()
                batch.append(Assignment(solve))
                room -= solve_effort(solve) * self._forecast.exact.slowness
            elif games := self.take_games(threads):
                batch.append(Assignment(*games))
                room -= effort_of(games[0]) * self._forecast.games.slowness
            else:
                break
            room -= SECONDS_PER_SMALL_TASK
        return batch

    def take_games(self, threads: int, most_seconds: float = inf) -> tuple[Play, list[Job]] | None:
        account = self._forecast.games
        # Near the end, tasks must be short enough that nobody waits long for a slow worker.
        seconds_left = account.seconds_left / (NUMPY_SLOWNESS if self.has_slow_workers else 1)
        while self._turns:
            team, _ = self._turns.popitem(last=False)
            if team.ready:
                jobs = team.next_jobs()
                largest = jobs[-1].all_games.scenario
                seconds = task_seconds(largest.game, threads, seconds_left, len(jobs))
                each_game = play_effort(largest, team.kernel, len(jobs)) * account.slowness
                task = team.take(jobs, min(seconds, most_seconds) / each_game)
                if team.ready:
                    self._turns[team] = None
                return task, jobs
        return None

    def note(self, assignment: Assignment, reply: Reply) -> None:
        """Take in what came of a task."""
        if isinstance(reply, str):
            self.fail(assignment, reply)
            return
        (task, jobs), (result, seconds) = assignment, reply
        self._forecast.tasks_done += 1
        if not isinstance(task, Play):
            self._note_solved(task, result)
            self._forecast.exact.note(solve_effort(task), seconds)
        elif not assignment.is_given_up:
            self.add_games(task, jobs, result)

    def add_games(self, task: Play, jobs: Sequence[Job], counted: Counted) -> None:
        team = self._team_of[jobs[0]]
        by_cards = dict(zip(task.cards, counted.tally.rows, strict=True))
        for job in jobs:
            if not job.error:
                job.add(Span(task.start, by_cards[job.cards]))
                self._unsaved.add(job)
                self.games_played += task.stop - task.start
        self._reckon(team)
        self._forecast.games.note(effort_of(task), counted.seconds)
        self.kernels_used.add(counted.kernel)

    def fail(self, assignment: Assignment, why: str) -> None:
        task, jobs = assignment
        if not isinstance(task, Play):
            self._note_solved(task, [why] * len(task.cards) if isinstance(task, Solve) else why)
            return
        team = self._team_of[jobs[0]]
        for job in jobs:  # the most cards take the blame, and the others try again without them
            if job.cards == task.scenario.cards:
                job.error = job.error or why
            else:
                job.give_back(task.start, task.stop)
        self._reckon(team)

    def _note_solved(self, task: Solve | Force | Errand, results: Any) -> None:
        if isinstance(task, Errand):
            has_failed = isinstance(results, str)
            if not has_failed and UNFINISHED in results:
                self._unsaved_figures[task] = results
                self._solves.appendleft(replace(task, so_far=results))
                return
            self.errands[task] = results
            if not has_failed and (task.so_far or task.effort >= _WORTH_KEEPING):
                self._unsaved_figures[task] = results
        elif isinstance(task, Force):
            self._early_wins[task] = results
        else:
            for cards, odds in zip(task.cards, results, strict=True):
                self._odds[Scenario(task.game, cards, task.question)] = odds
        self._forecast.exact.effort_left -= solve_effort(task)

    def save(self, now: bool = False) -> None:
        """Write checkpoints, often but never for more than a small share of the time."""
        began = time.monotonic()
        is_due = (self._unsaved or self._unsaved_figures) and (now or began >= self._next_save)
        if self._checkpoints is None or not is_due:
            return
        while self._unsaved:
            job = self._unsaved.pop()
            self._checkpoints.save(job.all_games, job.to_save())
        while self._unsaved_figures:
            self._checkpoints.save_figures(*self._unsaved_figures.popitem())
        self._next_save = began + max(_SAVE_EVERY, 5 * (time.monotonic() - began))

    def job_of(self, point: Point) -> Job | None:
        all_games = self._all_games(point)
        return None if all_games is None else self.jobs[all_games]

    def answer(self, point: Point) -> Answer:
        job = self.job_of(point)
        return replace(self._answer(point), earlier_games=job.earlier_games if job else 0)

    def _answer(self, point: Point) -> Answer:
        scenario = point.scenario
        if scenario is None:
            return Answer("skipped", point.why_not)
        if not scenario.game.winnable:
            goal = "an earlier stage" if scenario.game.last_stage_alone.winnable else "the pattern"
            return Answer("never", f"the balls that are called cannot complete {goal}")
        job, found = self.job_of(point), self._odds.get(scenario)
        tally = job.tally.stages[len(scenario.game.earlier)] if job else None
        odds = found if isinstance(found, Odds) else None
        force = self._force_of(point)
        early = self._early_wins.get(force, {}) if force else {}
        if isinstance(early, str):
            return Answer("failed", early, tally)
        if job and job.error:
            return Answer("failed", job.error, tally, odds, early)
        if isinstance(found, str):
            return Answer("failed", found, tally)
        if job and not job.finished:
            return Answer("partial", f"stopped after {job.tally.games:,} games", tally, odds, early)
        if force and not early:
            return Answer("partial", "stopped before the games for within", tally)
        if odds is None and self._wants_odds(scenario):
            return Answer("partial", "stopped before the exact answer", tally)
        notes = []
        if self._settings.exact and odds is None:
            notes.append(self._why_not_exact(scenario.game, scenario.cards))
        if job and job.precision and not job.precise:
            notes.append(f"games={point.games} came before precision={job.precision:g}")
        return Answer("done", "; ".join(notes), tally, odds, early)
