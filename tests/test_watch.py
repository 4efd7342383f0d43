"""When a cluster is given up on, by a clock that the test turns."""

from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from pipeline.runner.clusters import workers as module
from pipeline.runner.clusters.workers import ClusterError, Workers

TIMEOUT = 30


class Watched(Workers):
    """Its scheduler gives `answer` at once, or nothing ever if that is None."""

    def __init__(self, monkeypatch, answer, queued=False):
        self.now, self.answer = 1000.0, answer
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: self.now))
        scheduler = SimpleNamespace(address="tcp://test")
        client = SimpleNamespace(status="running", scheduler=scheduler, nthreads=None)
        super().__init__(client, TIMEOUT, lambda: queued)

    def _ask(self, _):
        future = Future()
        if self.answer is not None:
            future.set_result(self.answer)
        return future

    def live(self, seconds):
        for _ in range(10 * seconds):
            self.now += 0.1
            self.watch()


@pytest.mark.parametrize(("answer", "message"), [(None, "not answered"), ({}, "no workers")])
def test_it_gives_up_at_the_timeout_and_not_before(monkeypatch, answer, message):
    watched = Watched(monkeypatch, {"worker": 4})
    watched.live(100)
    assert watched.threads == 4
    watched.answer = answer
    watched.live(TIMEOUT - 1)
    with pytest.raises(ClusterError, match=message):
        watched.live(2)


def test_time_in_a_batch_queue_does_not_count(monkeypatch):
    watched = Watched(monkeypatch, {}, queued=True)
    watched.live(10 * TIMEOUT)
    watched.answer = {"worker": 2}
    watched.live(1)
    assert watched.threads == 2


def test_our_own_pause_is_not_blamed_on_the_scheduler(monkeypatch):
    watched = Watched(monkeypatch, {"worker": 1})
    watched.live(1)
    watched.answer, watched.now = None, watched.now + 3600
    watched.live(5)
    assert watched.threads == 1
