"""When a cluster is given up on, by a clock that the test turns."""

from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from pipeline.runner.clusters import watch as module
from pipeline.runner.clusters.failures import ClusterError
from pipeline.runner.clusters.watch import Census, Watch, WorkerSource

TIMEOUT = 30
NOBODY, PAUSED = Census(), Census(paused=frozenset({"worker"}))


class Queue(WorkerSource):
    def expects_workers(self):
        return True


class Watched(Watch):
    """Its scheduler gives `answer` at once, or nothing ever if that is None."""

    def __init__(self, monkeypatch, answer, source=WorkerSource):
        self.clock, self.answer = 1000.0, answer
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: self.clock))
        super().__init__("the scheduler", self.ask, source(), TIMEOUT)

    def ask(self):
        future = Future()
        if self.answer is not None:
            future.set_result(self.answer)
        return future

    def live(self, seconds):
        for _ in range(10 * seconds):
            self.clock += 0.1
            self.look()

    def restart_workers(self, seconds):
        for second in range(seconds):
            self.answer = Census({f"worker {self.clock} {second}": 1})
            self.live(1)


@pytest.mark.parametrize(
    ("answer", "source", "message"),
    [
        (None, WorkerSource, "not answered"),
        (NOBODY, WorkerSource, "no workers"),
        (PAUSED, WorkerSource, "paused for 30 s, for lack of memory"),
        (PAUSED, Queue, "paused for 30 s, for lack of memory"),
    ],
)
def test_it_gives_up_at_the_timeout_and_not_before(monkeypatch, answer, source, message):
    watched = Watched(monkeypatch, Census({"worker": 4}), source)
    watched.live(100)
    assert watched.threads == 4
    watched.answer = answer
    watched.live(TIMEOUT - 1)
    with pytest.raises(ClusterError, match=message):
        watched.live(2)


def test_time_in_a_batch_queue_does_not_count(monkeypatch):
    watched = Watched(monkeypatch, NOBODY, Queue)
    watched.live(10 * TIMEOUT)
    watched.answer = Census({"worker": 2})
    watched.live(1)
    assert watched.threads == 2


def test_our_own_pause_is_not_blamed_on_the_scheduler(monkeypatch):
    watched = Watched(monkeypatch, Census({"worker": 1}))
    watched.live(1)
    watched.answer, watched.clock = None, watched.clock + 3600
    watched.live(5)
    assert watched.threads == 1


def test_workers_that_only_ever_die_end_the_run(monkeypatch):
    watched = Watched(monkeypatch, NOBODY)
    watched.restart_workers(TIMEOUT)
    with pytest.raises(ClusterError, match=r"none has finished any games.*memory"):
        watched.restart_workers(3)


def test_workers_may_come_and_go_if_games_come_back(monkeypatch):
    watched = Watched(monkeypatch, NOBODY)
    watched.games_came_back = True
    watched.restart_workers(3 * TIMEOUT)
    assert not watched.is_settled
    watched.live(3)
    assert watched.is_settled
