"""Get our code to workers that have no install, and tasks to that code.

A worker exits if it cannot unpickle a task, so our tasks refer only to the standard library. Each
looks up a module that `Client.run` has left on the worker. On a worker that has just joined, that
lookup fails; we then check the worker, give it the code, and send the task again.

Dask's usual ways do not suit. Scattered data is lost with the worker that holds it, and a plugin
would stay on the caller's scheduler if this process were killed.

`Client.run` returns only when all the workers that it addresses have answered, so we address one
at a time. A frozen worker then holds up no other.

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
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import CancelledError as CancelledByDask
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle
from distributed.versions import get_versions

from ...engines.source import source_files
from ...engines.tasks import DIGEST
from ...support.logs import RunLogger
from . import dask_internals, on_worker
from .failures import ClusterError

cloudpickle.register_pickle_by_value(on_worker)

log = RunLogger(__name__)
_LONG_TUPLE = 1000
_CALLS_AT_ONCE = 64  # each call to a worker holds a connection, and so a file descriptor
ARCHIVE = zlib.compress(pickle.dumps(source_files()))
_LOADER_DIGEST = hashlib.sha256(Path(on_worker.__file__).read_bytes()).hexdigest()[:8]
_MODULE = f"{on_worker.private_name(DIGEST)}_{_LOADER_DIGEST}"


class Packer:
    """Pickles tasks. Many may share thousands of shapes, so a long tuple is packed only once.

    The packed tuple is sent as a pickle "persistent id", so a worker can cache what it unpacks.
    """

    def __init__(self) -> None:
        # The key is a tuple's id. The tuple itself is kept too, so that its id is never reused.
        self._packed: dict[int, tuple[object, bytes]] = {}

    def pack(self, tasks: list[Any]) -> bytes:
        pack_if_long = self._pack_if_long

        class Sharing(pickle.Pickler):
            def persistent_id(self, value: object) -> bytes | None:
                return pack_if_long(value)

        file = io.BytesIO()
        Sharing(file).dump(tasks)
        return file.getvalue()

    def _pack_if_long(self, value: object) -> bytes | None:
        if type(value) is not tuple or len(value) < _LONG_TUPLE:
            return None
        if id(value) not in self._packed:
            self._packed[id(value)] = value, zlib.compress(pickle.dumps(value), level=1)
        return self._packed[id(value)][1]


class Delivery:
    def __init__(self, client: Any, timeout: float) -> None:
        self._client = client
        self._patience = timeout / 2  # seconds to wait for a slow worker before going on without it
        self._calls = asyncio.Semaphore(_CALLS_AT_ONCE)
        self._equipped: set[str] = set()  # the addresses of the workers that have the code
        self._equipping: dict[str, asyncio.Task[None]] = {}  # the attempts under way, by address
        self._attempts_ended = 0
        self._refusal: ClusterError | None = None  # why some worker cannot have the code
        self._sent: dict[str, Any] = {}  # Dask's futures, by key
        self._recalled: set[str] = set()  # keys to send again
        self._withdrawn: list[str] = []  # keys that nobody wants any more

    async def equip_first_workers(self) -> None:
        _check_versions("the scheduler", await dask_internals.scheduler_versions(self._client))
        await self._start_equipping_newcomers()
        await self._wait_for_most([*self._equipping.values()])
        if self._refusal:
            raise self._refusal
        for address in self._equipping:
            log.warning(f"worker {address} has not answered; the run starts with the others")

    async def library_problem(self, library: str) -> str:
        """Why some worker cannot use the library, or "" if all those that answer can."""

        async def ask(address: str) -> str:
            with suppress(OSError):  # the worker has left
                if why := await self._call(address, on_worker.library_problem, library):
                    return f"worker {address} {why}"
            return ""

        questions = [asyncio.create_task(ask(address)) for address in self._equipped]
        await self._wait_for_most(questions)
        problems = [question.result() for question in questions if question.done()]
        for question in questions:
            question.cancel()
        return next(filter(None, problems), "")

    async def _wait_for_most(self, calls: Collection[asyncio.Task[Any]]) -> None:
        """Wait until all the calls have ended or our patience has, but for one call at least."""
        if calls:
            await asyncio.wait(calls, timeout=self._patience)
            await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)

    async def _call(self, address: str, function: Callable[..., Any], *arguments: Any) -> Any:
        async with self._calls:
            return (await self._client.run(function, *arguments, workers=[address]))[address]

    async def _start_equipping_newcomers(self) -> None:
        present = set(await self._client.nthreads())
        self._equipped &= present
        for address in present.difference(self._equipped, self._equipping):
            self._equipping[address] = asyncio.create_task(self._equip(address))

    async def _equip(self, address: str) -> None:
        """Check one worker and give it the code. Nobody may be waiting, so a failure is stored."""
        try:
            _check_versions(f"worker {address}", await self._call(address, get_versions))
            await self._call(address, on_worker.install, _MODULE, DIGEST, ARCHIVE)
            self._equipped.add(address)
        except OSError:
            pass  # the worker has left
        except ClusterError as mismatch:
            self._refusal = mismatch
        except Exception as error:
            self._refusal = ClusterError(f"worker {address} cannot take our code ({error!r})")
        finally:
            del self._equipping[address]
            self._attempts_ended += 1

    async def _supply_missing_code(self, attempts_before: int) -> None:
        """A task found no code on its worker, which Dask does not name. Return when it may now.

        `attempts_before` is how many attempts to equip a worker had ended when the task was sent.
        """
        await self._start_equipping_newcomers()
        if self._equipping and self._attempts_ended == attempts_before:
            await asyncio.wait(
                self._equipping.values(),
                timeout=self._patience,
                return_when=asyncio.FIRST_COMPLETED,
            )
        if self._refusal:
            raise self._refusal
        if self._attempts_ended == attempts_before:
            # No newcomer explains the failure, so a worker may have restarted at its old address.
            self._equipped.clear()

    async def run(self, name: str, libraries: list[str], task: bytes) -> tuple[str, Any]:
        """What `serve` makes of a packed task, on whichever worker Dask chooses."""
        while True:
            key, attempts_before = f"{name}-{uuid.uuid4().hex}", self._attempts_ended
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
                await self._supply_missing_code(attempts_before)
            finally:
                self._recalled.discard(key)
                self._sent.pop(key).release()

    async def recall_from(self, workers: Iterable[str]) -> None:
        """Take our tasks back from these workers. `run` then sends each again."""
        held = await self._client.processing(workers=[*workers])
        keys = [key for keys in held.values() for key in keys if key in self._sent]
        self._recalled.update(keys)
        await self._client.cancel([self._sent[key] for key in keys])

    async def until_withdrawn(self) -> None:
        """Wait until the scheduler has forgotten the tasks whose `run` was cancelled."""
        while await dask_internals.knows_any_task(self._client, self._withdrawn):
            await asyncio.sleep(0.01)


def _check_versions(process: str, versions: dict[str, Any]) -> None:
    """Bytecode and Dask's own messages change between releases, so a mismatch can kill a worker."""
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
