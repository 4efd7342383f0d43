"""Jobs that share a deal, driven by hand: no cluster, no clock."""

import random
from dataclasses import replace

from helpers import scenario
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.engines.simulation import block_size, simulate
from pipeline.engines.tasks import Play, PlayTogether
from pipeline.runner import effort
from pipeline.runner.job import Job
from pipeline.runner.team import Team, form_teams, speed_up_if_nested

NESTED = scenario(nested=True)
BLOCK = block_size(NESTED)


def job_for(cards, games, precision=None, saved=(), case=NESTED, seed=0):
    return Job(Play(replace(case, cards=cards), seed, 0, games, "numba"), precision, saved)


def finish(team, rng, tasks=10**9):
    """Run tasks of random sizes and land them in a random order. Returns how many there were."""
    flying, landed = [], 0
    while landed < tasks and (team.ready or flying):
        while team.ready and len(flying) < 4:
            jobs = team.next_jobs()
            flying.append((team.take(jobs, rng.choice([1, 3, 10**4]) * BLOCK), jobs))
        task, jobs = flying.pop(rng.randrange(len(flying)))
        by_cards = task.by_cards(task()[0])
        for job in jobs:
            job.add(by_cards[job.cards])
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
    jobs += [job_for(cards, 9, case=scenario()) for cards in (4, 5)]
    teams = [[job.cards for job in team.jobs] for team in form_teams(jobs)]
    assert teams == [[1, 2], [3], [4], [5]]


def test_games_in_checkpoints_count_against_starting_again_nested():
    plain = scenario()
    jobs = [job_for(cards, 2 * block_size(plain), case=plain) for cards in range(1, 31)]
    assert speed_up_if_nested(jobs) > 5
    for job in jobs[1:]:
        job.add(job.all_games()[0])
    resumed = [Job(job.all_games, None, job.to_save()) for job in jobs]
    assert speed_up_if_nested(resumed) < 1


def test_slices_add_up_to_their_task_and_their_reply_is_bounded(monkeypatch):
    task = PlayTogether(replace(NESTED, cards=9), 0, BLOCK, 9 * BLOCK + 5, "numba", [2, 3])
    monkeypatch.setattr(effort, "_SLICE", 0)
    monkeypatch.setattr(effort, "_LONGEST_SLICE", 0)
    assert len(parts := effort.slices(task)) == 9
    assert task.by_cards([span for part in parts for span in part()[0]]) == task.by_cards(task()[0])
    monkeypatch.setattr(effort, "_MOST_BYTES_IN_REPLY", 5000)  # two stacked tallies
    assert len(effort.slices(task)) == 2
