"""Jobs that share a deal, driven by hand: no cluster, no clock."""

import random
from dataclasses import replace

from helpers import scenario
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.engines.simulation import BLOCK, simulate
from pipeline.engines.tasks import Play
from pipeline.runner.job import Job, Span
from pipeline.runner.team import Team, form_teams

NESTED = scenario()


def job_for(cards, games, precision=None, saved=(), case=NESTED, seed=0):
    return Job(Play(replace(case, cards=cards), seed, 0, games), precision, saved)


def finish(team, rng, tasks=10**9):
    """Run tasks of random sizes and land them in a random order. Returns how many there were."""
    flying, landed, team.kernel = [], 0, "numba"
    while landed < tasks and (team.ready or flying):
        while team.ready and len(flying) < 4:
            jobs = team.next_jobs()
            flying.append((team.take(jobs, rng.choice([1, 3, 10**4]) * BLOCK), jobs))
        task, jobs = flying.pop(rng.randrange(len(flying)))
        by_cards = dict(zip(task.cards, task().tally.rows, strict=True))
        for job in jobs:
            job.add(Span(task.start, by_cards[job.cards]))
        landed += 1
    return landed


BUDGETS = st.lists(st.tuples(st.integers(1, 4), st.integers(1, 9 * BLOCK)), min_size=1, max_size=4)


@settings(max_examples=50)
@given(st.lists(st.tuples(BUDGETS, st.integers(0, 6)), max_size=3), BUDGETS, st.integers())
def test_after_any_history_each_job_has_the_counts_of_a_fresh_run(history, last, seed):
    rng, saved = random.Random(seed), {}
    for budgets, tasks in [*history, (last, 10**9)]:
        jobs = [job_for(cards, games, saved=saved.get(cards, ())) for cards, games in budgets]
        finish(Team(jobs), rng, tasks)
        saved |= {job.cards: job.to_save() for job in jobs}
    for job in jobs:
        assert job.finished
        assert job.tally == simulate(job.all_games.scenario, 0, 0, job.all_games.stop, "numba")


def test_jobs_that_aim_at_a_precision_have_few_targets_between_them():
    jobs = [job_for(cards, 10**9, precision=0.04) for cards in range(1, 41)]
    finish(Team(jobs), random.Random(0))
    games = [job.tally.games for job in jobs]
    assert all(job.precise for job in jobs)
    assert len(set(games)) <= 1 + 16 * (max(games).bit_length() - min(games).bit_length() + 1)
    assert all(count % 512 == 0 for count in games)


def test_only_the_card_counts_of_one_nested_deal_form_a_team():
    jobs = [job_for(1, 9), job_for(2, 9), job_for(3, 9, seed=1)]
    jobs += [job_for(cards, 9, case=scenario(nested=False)) for cards in (4, 5)]
    teams = [[job.cards for job in team.jobs] for team in form_teams(jobs)]
    assert teams == [[1, 2], [3], [4], [5]]
