"""Get our code to workers that have no install, and tasks to that code.

A worker that cannot unpickle a task exits, so a task names only the standard library: it looks up
the module that `Client.run` left on the worker. A worker that has just joined fails that lookup,
and is then checked and given the code. Scattered data would be lost with its worker, and a plugin
would stay on the caller's scheduler if this process were killed.

The coroutines here run on the client's own event loop.
"""

import asyncio
import hashlib
import io
import operator
import pickle
import pkgutil
import uuid
import zlib
from collections.abc import Iterable
from concurrent.futures import CancelledError as CancelledByDask
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle
from distributed.versions import get_versions

from ...engines.source import source_files
from ...engines.tasks import DIGEST
from . import on_worker
from .failures import ClusterError

cloudpickle.register_pickle_by_value(on_worker)

_LONG_TUPLE = 1000
_ARCHIVE = zlib.compress(pickle.dumps(source_files()))
_LOADER_DIGEST = hashlib.sha256(Path(on_worker.__file__).read_bytes()).hexdigest()[:8]
_MODULE = f"{on_worker.private_name(DIGEST)}_{_LOADER_DIGEST}"


class Packer:
    """Pickles tasks. Many may share thousands of shapes, so a long tuple is packed only once.

    It travels as a "persistent id", by which a worker knows that it has unpacked it before.
    """

    def __init__(self) -> None:
        # By the id of a tuple, which is kept so that no other can take that id.
        self._packed: dict[int, tuple[object, bytes]] = {}

    def pack(self, steps: list[Any]) -> bytes:
        pack_if_long = self._pack_if_long

        class Sharing(pickle.Pickler):
            def persistent_id(self, value: object) -> bytes | None:
                return pack_if_long(value)

        file = io.BytesIO()
        Sharing(file).dump(steps)
        return file.getvalue()

    def _pack_if_long(self, value: object) -> bytes | None:
        if type(value) is not tuple or len(value) < _LONG_TUPLE:
            return None
        if id(value) not in self._packed:
            self._packed[id(value)] = value, zlib.compress(pickle.dumps(value), level=1)
        return self._packed[id(value)][1]


class Delivery:
    def __init__(self, client: Any, timeout: float) -> None:
        self._client, self._timeout = client, timeout
        self._equipped: set[str] = set()  # the addresses of the workers that have the code
        self._rounds = 0  # of equipping newcomers
        self._equipping = asyncio.Lock()
        self._sent: dict[str, Any] = {}  # Dask's futures, by key
        self._recalled: set[str] = set()  # keys to send again
        self._withdrawn: list[str] = []  # keys that nobody wants any more

    async def equip_first_workers(self) -> None:
        _check_versions("the scheduler", await self._client.scheduler.versions())
        await self._equip_newcomers()

    async def _equip_newcomers(self) -> None:
        present = set(await self._client.nthreads())
        # If none looks new, then one has started afresh at its old address.
        newcomers = present - self._equipped or present
        versions = await self._client.run(get_versions, workers=[*newcomers], on_error="ignore")
        for address, each in versions.items():
            _check_versions(f"worker {address}", each)
        errors = await self._client.run(
            on_worker.install, _MODULE, DIGEST, _ARCHIVE, workers=[*versions], on_error="return"
        )
        self._equipped &= present
        for address, error in errors.items():
            if error is None:
                self._equipped.add(address)
            elif not isinstance(error, OSError):  # which only means that it has left
                raise ClusterError(f"worker {address} cannot take our code ({error!r})")

    async def library_problem(self, library: str) -> str:
        """Why some worker cannot use the library, or "" if they all can."""
        problems = await self._client.run(
            on_worker.library_problem, library, workers=[*self._equipped], on_error="ignore"
        )
        return next((f"worker {address} {why}" for address, why in problems.items() if why), "")

    async def run(self, name: str, libraries: list[str], task: bytes) -> tuple[str, Any]:
        """What `serve` makes of a packed task, on whichever worker Dask chooses."""
        while True:
            key, rounds_before = f"{name}-{uuid.uuid4().hex}", self._rounds
            serve = (pkgutil.resolve_name, f"{_MODULE}:serve")
            graph = {key: (operator.call, serve, libraries, task)}
            self._sent[key] = self._client.get(graph, key, sync=False)
            try:
                answer: tuple[str, Any] = await self._sent[key]
                return answer
            except asyncio.CancelledError:
                self._withdrawn.append(key)
                raise
            except CancelledByDask:
                if key not in self._recalled:
                    raise
            except ModuleNotFoundError:
                async with self._equipping:
                    if self._rounds == rounds_before:  # else another task has seen to it
                        with suppress(TimeoutError):  # one frozen worker must not hold up the rest
                            await asyncio.wait_for(self._equip_newcomers(), self._timeout)
                        self._rounds += 1
            finally:
                self._recalled.discard(key)
                self._sent.pop(key).release()

    async def recall_from(self, workers: Iterable[str]) -> None:
        """Take our tasks back from these workers. `run` then sends each again."""
        held = await self._client.scheduler.processing(workers=[*workers])
        keys = [key for keys in held.values() for key in keys if key in self._sent]
        self._recalled.update(keys)
        await self._client.cancel([self._sent[key] for key in keys])

    async def until_withdrawn(self) -> None:
        """Wait until the scheduler has forgotten the tasks whose `run` was cancelled."""
        while any((await self._client.scheduler.get_task_status(keys=self._withdrawn)).values()):
            await asyncio.sleep(0.01)


def _check_versions(process: str, versions: dict[str, Any]) -> None:
    """Bytecode and Dask's own messages change between releases, and a worker can die of it."""
    ours = _essentials(get_versions())
    for package, version in _essentials(versions).items():
        if version != ours[package]:
            raise ClusterError(
                f"{process} has {package} {version}, and this machine has {ours[package]}",
                "Dask needs the same on both",
            )


def _essentials(versions: dict[str, Any]) -> dict[str, str]:
    packages = versions["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return {"Python": python, "dask": packages["dask"], "distributed": packages["distributed"]}
