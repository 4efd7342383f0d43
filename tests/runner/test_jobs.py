"""Scheduling and checkpoints, driven by hand: no cluster, no clock."""

import errno
import gzip
import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, asking, in_turn, scenario, wild, with_rules
from hypothesis import given
from hypothesis import strategies as st

from pipeline.engines.simulation import simulate
from pipeline.engines.tally import COUNTS, Tally
from pipeline.engines.tasks import Play
from pipeline.rules import Scenario
from pipeline.runner.checkpoints import Checkpoints, checkpoint_key
from pipeline.runner.effort import SECONDS_PER_TASK, task_seconds
from pipeline.runner.job import Job, Span
from pipeline.runner.precision import games_needed
from pipeline.runner.team import Team

CASE = scenario(cards=40)
BLOCK = 2560  # games


def all_games(games):
    return Play(CASE, 0, 0, games)


def take(job, games):
    return replace(Team([job]).take([job], games), kernel="numba")


def played_span(task):
    return Span(task.start, task().tally.rows[0])


def finish(job, rng, tasks=10**9):
    """Run tasks of random sizes and land them in a random order. Returns the games played."""
    flying, played = [], 0
    while tasks and (job.ready or flying):
        while job.ready and len(flying) < 4:
            flying.append(
                take(
                    job, rng.uniform(0, 3) * max(BLOCK, job.all_games.stop * (tasks < 10**9) / 900)
                )
            )
        task = flying.pop(rng.randrange(len(flying)))
        job.add(played_span(task))
        played, tasks = played + task.stop - task.start, tasks - 1
    return played


def fresh(games):
    return simulate(CASE, 0, 0, games, "numba")


@pytest.mark.slow
@given(
    st.lists(st.tuples(st.integers(1, 20 * BLOCK), st.integers(0, 12)), max_size=5), st.integers()
)
def test_any_history_of_budgets_and_interruptions_gives_a_fresh_runs_counts(history, seed):
    rng, saved = random.Random(seed), []
    for games, tasks in history:
        job = Job(all_games(games), None, saved)
        played = finish(job, rng, tasks)
        if job.tally.games:
            assert job.tally == fresh(job.tally.games)
        assert job.finished == (job.tally.games == games)
        assert job.reused + played + job.games_left == games
        saved = job.to_save()
        assert Job(all_games(games), None, saved).games_left == job.games_left


def test_more_games_play_only_what_is_new_and_the_same_games_none():
    rng, first = random.Random(0), Job(all_games(10 * BLOCK + 5), None)
    finish(first, rng)
    more = Job(all_games(30 * BLOCK), None, first.to_save())
    assert finish(more, rng) == 20 * BLOCK - 5
    assert Job(all_games(10 * BLOCK + 5), None, more.to_save()).finished


def test_checkpoints_stay_small_at_a_trillion_games(tmp_path):
    def pretend(task):
        tally = Tally.empty(CASE.game)
        tally["histogram"][20] = task.stop - task.start
        return Span(task.start, tally)

    rng, store, job = random.Random(0), Checkpoints(tmp_path), Job(all_games(10**12), None)
    store.load(job.all_games)
    while not job.finished:
        flying = [take(job, 10**12 / 300) for _ in range(4) if job.ready]
        for task in rng.sample(flying, len(flying)):
            job.add(pretend(task))
            store.save(job.all_games, job.to_save())
    (file,) = tmp_path.iterdir()
    assert file.stat().st_size < 5000
    assert Job(job.all_games, None, Checkpoints(tmp_path).load(job.all_games)).reused == 10**12


def test_where_precision_stops_depends_on_no_order_or_checkpoint():
    jobs = [Job(all_games(10**12), 0.02) for _ in range(3)]
    for seed, job in enumerate(jobs):
        finish(job, random.Random(seed))
    longer = Job(all_games(10**6), None)
    finish(longer, random.Random(0))
    jobs.append(Job(all_games(10**12), 0.02, longer.to_save()))
    finish(jobs[-1], random.Random(0))
    tally = jobs[0].tally
    assert all(job.precise and job.tally == tally for job in jobs)
    assert 0.015 < np.sqrt(tally.variance / tally.games) <= 0.02
    assert Job(all_games(10**12), 0.02, jobs[0].to_save()).finished


def test_every_stage_reaches_the_precision_in_any_order_and_resumes(tmp_path):
    staged = with_rules("line+blackout", cards=40, prizes=2, my_cards=7)
    play, store = (
        Play(asking(staged, won_by=True, max_winners=30), 0, 0, 10**12),
        Checkpoints(tmp_path),
    )
    jobs = [Job(play, 0.02, store.load(play)) for _ in range(2)]
    for seed, job in enumerate(jobs):
        finish(job, random.Random(seed))
    line, blackout = (np.sqrt(stage.variance / stage.games) for stage in jobs[0].tally.stages)
    assert blackout < 0.015 < line <= 0.02
    store.save(play, jobs[0].to_save())
    resumed = Job(play, 0.02, Checkpoints(tmp_path).load(play))
    assert resumed.precise
    assert resumed.tally == jobs[0].tally == jobs[1].tally


def test_games_that_are_all_alike_do_not_end_a_precision_run():
    tally = Tally.empty(CASE.game)
    tally["histogram"][74] = 2000
    assert games_needed(tally, 0.001) > 100_000


def saved_run(folder, games):
    store = Checkpoints(folder)
    job = Job(all_games(games), None, store.load(all_games(games)))
    finish(job, random.Random(0))
    return store, job


def test_two_runs_at_once_lose_nothing(tmp_path):
    runs = [saved_run(tmp_path, games) for games in (3 * BLOCK + 1, 9 * BLOCK + 2)]
    for store, job in runs:
        store.save(job.all_games, job.to_save())
    reader = Checkpoints(tmp_path)
    store, job = saved_run(tmp_path, 12 * BLOCK)
    store.save(job.all_games, job.to_save())  # replaces the files that `reader` has listed
    assert len(list(tmp_path.iterdir())) == 1
    for _, job in runs:
        assert Job(job.all_games, None, reader.load(job.all_games)).finished


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: b"", lambda data: data[:40] + b"x" + data[41:]]
)
def test_a_damaged_checkpoint_is_reported_and_replaced(tmp_path, caplog, damage):
    store, job = saved_run(tmp_path, 2 * BLOCK)
    store.save(job.all_games, job.to_save())
    (file,) = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    store, again = saved_run(tmp_path, 2 * BLOCK)
    store.save(again.all_games, again.to_save())
    assert f"{file} is damaged" in caplog.text
    assert (again.reused, again.tally, file.exists()) == (0, job.tally, False)


@pytest.mark.parametrize("trouble", ["newer", "unreadable"])
def test_a_checkpoint_that_may_be_sound_is_never_removed(tmp_path, monkeypatch, caplog, trouble):
    def stale(_):
        raise OSError(errno.ESTALE, "Stale file handle")

    store, job = saved_run(tmp_path, 2 * BLOCK)
    store.save(job.all_games, job.to_save())
    (file,) = tmp_path.iterdir()
    if trouble == "newer":
        file.write_bytes(gzip.compress(b'{"format_version": 99}'))
    else:
        monkeypatch.setattr(Path, "read_bytes", stale)
    store, job = saved_run(tmp_path, BLOCK)
    store.save(job.all_games, job.to_save())
    assert "leaving it alone" in caplog.text
    assert file.exists()


def run_and_save(folder, games):
    """A run that pretends to play, so that it works with counts that no kernel knows."""
    store, play = Checkpoints(folder), all_games(games)
    job = Job(play, None, store.load(play))
    while job.ready:
        task, tally = take(job, BLOCK), play.empty_tally()
        for counts in tally.counts.values():
            counts[:1] = task.stop - task.start
        job.add(Span(task.start, tally))
    store.save(play, job.to_save())
    return job


def test_a_checkpoint_without_a_new_count_is_unused_but_kept(tmp_path, monkeypatch, caplog):
    run_and_save(tmp_path, 2 * BLOCK)
    (before,) = tmp_path.iterdir()
    with monkeypatch.context() as later_release:
        later_release.setitem(COUNTS, "new", lambda *_: 3)
        assert run_and_save(tmp_path, BLOCK).reused == 0
        assert run_and_save(tmp_path, BLOCK).reused == BLOCK
    assert before.exists()
    assert run_and_save(tmp_path, 2 * BLOCK).reused == 2 * BLOCK
    assert not caplog.text


def test_a_checkpoint_with_an_unknown_count_is_used_and_kept(tmp_path, monkeypatch, caplog):
    with monkeypatch.context() as later_release:
        later_release.setitem(COUNTS, "new", lambda *_: 3)
        run_and_save(tmp_path, 2 * BLOCK)
    assert run_and_save(tmp_path, 3 * BLOCK).reused == 2 * BLOCK
    assert run_and_save(tmp_path, 4 * BLOCK).reused == 3 * BLOCK
    assert len(list(tmp_path.iterdir())) == 2
    monkeypatch.setitem(COUNTS, "new", lambda *_: 3)
    assert run_and_save(tmp_path, 2 * BLOCK).tally["new"].tolist() == [2 * BLOCK, 0, 0]
    assert not caplog.text


def stored_plays():
    """What tests/data/format_1 and format_2 hold, from the Numba kernel and the NumPy one."""
    plain = Play(scenario(cards=2, won_by=True), 0, 0, 40_000)
    staged = with_rules("line+blackout", cards=3, prizes=2, my_cards=1)
    return plain, Play(asking(staged, won_by=True, max_winners=5), 0, 0, 1000)


def resumed(play, precision=None):
    """Finish a job with the checkpoints in the folder `stored`. Returns it, and its new games."""
    store = Checkpoints(Path("stored"))
    job = Job(play, precision, store.load(play), store.earlier_games(play))
    played = finish(job, random.Random(0))
    store.save(play, job.to_save())
    return job, played


@pytest.mark.parametrize(("folder", "which"), [("format_1", 0), ("format_2", 0), ("format_2", 1)])
def test_games_of_stream_1_count_first_and_only_once(caplog, folder, which):
    play = stored_plays()[which]
    shutil.copytree(DATA / folder / "checkpoints", "stored")
    files = {path: path.read_bytes() for path in Path("stored").iterdir()}
    stored, played = resumed(play)
    assert (stored.earlier_games, stored.tally.games, played) == (play.stop, play.stop, 0)

    new = simulate(play.scenario, 0, 0, 500, "numpy")
    for expected in (500, 0):
        more, played = resumed(replace(play, stop=play.stop + 500))
        assert (more.earlier_games, more.tally, played) == (play.stop, stored.tally + new, expected)
    fewer, _ = resumed(replace(play, stop=play.stop - 1))
    assert fewer.earlier_games < fewer.tally.games == play.stop - 1
    assert files == {path: path.read_bytes() for path in files}
    assert not caplog.text


def test_games_of_stream_1_count_towards_a_precision():
    shutil.copytree(DATA / "format_2" / "checkpoints", "stored")
    play = replace(stored_plays()[0], stop=10**9)
    rough, played = resumed(play, 0.1)
    assert (rough.precise, rough.tally.games, played) == (True, 40_000, 0)
    fine, played = resumed(play, 0.03)
    assert fine.tally.games == 40_000 + played
    assert 0.027 < np.sqrt(fine.tally.variance / fine.tally.games) <= 0.03


@pytest.mark.parametrize(("nested", "earlier"), [(True, 2000), (False, 0)])
def test_nested_games_of_stream_1_never_pass_for_separate_ones(nested, earlier):
    shutil.copytree(DATA / "third_release" / "sweep" / "checkpoints", "stored")
    case = scenario(variant="uk90", deck="strips", pattern="blackout", cards=12, nested=nested)
    found = Checkpoints(Path("stored")).earlier_games(Play(case, 0, 0, 10**6))
    assert (found.games if found else 0) == earlier


def test_the_key_is_the_content_and_not_the_name_or_the_budget():
    def key(text):
        Path("mine.txt").write_text(text)
        return checkpoint_key(replace(all_games(5), scenario=scenario(pattern="mine.txt")))

    corners = "X...X\n.....\n.....\n.....\nX...X"
    named = replace(all_games(9), scenario=scenario(pattern="four_corners"))
    assert key(corners) == checkpoint_key(named) != key(corners.replace(".", "X", 1))
    changes = [
        {},
        {"seed": 1},
        {"scenario": asking(named.scenario, won_by=True)},
    ]
    assert len({checkpoint_key(replace(named, **change)) for change in changes}) == 3
    assert checkpoint_key(replace(named, kernel="numpy")) == checkpoint_key(named)


def test_whatever_changes_a_count_changes_the_key():
    rules = [{}, {"prizes": 2}, {"prizes": "all"}, {"my_cards": 1}, {"my_cards": 2}]
    rules += [{"pattern": "x+line"}, {"pattern": "plus+line"}, {"calling": wild("digit")}]
    rules += [{"calling": wild("parity")}, {"calling": in_turn("BBINGO")}, {"max_winners": 21}]
    plays = [replace(all_games(5), scenario=with_rules(cards=3, **each)) for each in rules]
    staged = with_rules("line+x").game
    renamed = replace(staged.earlier[0], kinds=("line",) * 12)
    for game in (staged, replace(staged, earlier=(renamed,))):
        plays.append(replace(all_games(5), scenario=asking(Scenario(game, 3), won_by=True)))
    assert len(set(map(checkpoint_key, plays))) == len(plays)


@pytest.mark.parametrize("threads", [1, 64, 1000, 10_000])
def test_tasks_grow_so_that_one_scheduler_can_feed_the_cluster(threads):
    seconds = task_seconds(CASE.game, threads, seconds_left=1e9)
    assert threads / seconds * SECONDS_PER_TASK <= 0.25
    assert seconds <= max(1, threads / 40)
