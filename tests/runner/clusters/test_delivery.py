"""Which workers are given our code, and when, on a pretended cluster."""

import asyncio
from types import SimpleNamespace

import pytest
from distributed.versions import get_versions

from pipeline.runner.clusters import on_worker
from pipeline.runner.clusters.delivery import Delivery
from pipeline.runner.clusters.failures import ClusterError


class Reply:
    """Dask's future for a task."""

    def __init__(self, has_code):
        self._has_code = has_code

    def __await__(self):
        yield from asyncio.sleep(0).__await__()
        if not self._has_code:
            raise ModuleNotFoundError
        return "done", None

    def release(self):
        pass


class Cluster:
    """Stands in for a client. Every task goes to the worker called `healthy`."""

    def __init__(self, *workers):
        self.workers, self.frozen, self.outdated = set(workers), set(), set()
        self.has_code, self.installs = set(), []
        self.scheduler = SimpleNamespace(versions=lambda: asyncio.sleep(0, get_versions()))

    async def nthreads(self):
        return dict.fromkeys(self.workers, 1)

    async def run(self, function, *_arguments, workers, **_options):
        if self.frozen.intersection(workers):
            await asyncio.Event().wait()
        return {worker: self._answer(worker, function) for worker in workers}

    def _answer(self, worker, function):
        if function is get_versions:
            older = {"dask": "2020.1.0"} if worker in self.outdated else {}
            return {"packages": get_versions()["packages"] | older}
        if function is on_worker.library_problem:
            return "cannot import numba"
        self.has_code.add(worker)
        self.installs.append(worker)
        return None

    def get(self, *_arguments, **_options):
        return Reply("healthy" in self.has_code)


def finish(coroutine):
    """A delivery that waits for a frozen worker never returns, and then fails the test."""
    return asyncio.run(asyncio.wait_for(coroutine, 30))


async def started(cluster, timeout):
    delivery = Delivery(cluster, timeout)
    await delivery.equip_first_workers()
    return delivery


def test_each_newcomer_is_equipped_once_whatever_another_does():
    cluster = Cluster("first")

    async def story():
        delivery = await started(cluster, timeout=3600)
        cluster.workers |= {"frozen", "healthy"}
        cluster.frozen.add("frozen")
        return await asyncio.gather(*(delivery.run("task", [], b"") for _ in range(4)))

    assert finish(story()) == [("done", None)] * 4
    assert cluster.installs == ["first", "healthy"]


@pytest.mark.parametrize("frozen", [set(), {"frozen"}])
def test_a_worker_that_restarts_at_its_old_address_is_equipped_again(frozen):
    cluster = Cluster("healthy")

    async def story():
        delivery = await started(cluster, timeout=0.01)
        cluster.has_code.clear()
        cluster.workers |= frozen
        cluster.frozen = frozen
        return await delivery.run("task", [], b"")

    assert finish(story()) == ("done", None)


def test_a_worker_that_freezes_does_not_hide_what_the_others_lack():
    cluster = Cluster("frozen", "healthy")

    async def story():
        delivery = await started(cluster, timeout=0.01)
        cluster.frozen.add("frozen")
        return await delivery.library_problem("numba")

    assert finish(story()) == "worker healthy cannot import numba"


def test_a_newcomer_with_another_dask_ends_the_run_and_gets_no_code():
    cluster = Cluster("first")

    async def story():
        delivery = await started(cluster, timeout=3600)
        cluster.workers |= {"frozen", "healthy"}
        cluster.frozen, cluster.outdated = {"frozen"}, {"healthy"}
        await delivery.run("task", [], b"")

    with pytest.raises(ClusterError, match=r"worker healthy has dask 2020\.1\.0"):
        finish(story())
    assert cluster.installs == ["first"]
