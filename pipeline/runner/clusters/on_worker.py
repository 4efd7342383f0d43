"""The first code of ours that a worker runs. It imports none of the rest.

Dask sends these functions whole, as it does those of a script, so a worker needs no install.
"""

import importlib.util
import io
import pickle
import sys
import tempfile
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

PACKAGE = "pipeline"
OLDEST = {"numpy": (2, 0), "numba": (0, 61)}


def library_problem(name: str) -> str:
    """Why this process cannot use a library, and the cure; or "" if it can."""
    try:
        library = import_module(name)
    except Exception as error:
        return f"cannot import {name} ({error}); install it there"
    if tuple(int(part) for part in library.__version__.split(".")[:2]) < OLDEST[name]:
        oldest = ".".join(map(str, OLDEST[name]))
        return f"has {name} {library.__version__}, and needs {name}>={oldest}; upgrade it there"
    if name == "numba" and library.config.DISABLE_JIT:
        return "has NUMBA_DISABLE_JIT set, and the Numba kernel runs only compiled; unset it there"
    return ""


def install(module_name: str, digest: str, archive: bytes) -> None:
    """Make a module whose `serve(libraries, batch)` runs tasks on the code in the archive."""
    module = ModuleType(module_name)
    vars(module)["serve"] = partial(_serve, digest, archive, lru_cache(maxsize=8)(_unpack))
    sys.modules.setdefault(module_name, module)


def _unpack(packed: bytes) -> Any:
    return pickle.loads(zlib.decompress(packed))


def _serve(
    digest: str, archive: bytes, unpack: Callable[[bytes], Any], libraries: list[str], batch: bytes
) -> tuple[str, Any]:
    """Run a batch, which is a pickled list of tasks.

    Returns ("done", a pickled list of replies), ("failed", why) or ("unfit", why).
    """
    from distributed import get_worker

    worker = get_worker()
    for library in libraries:
        if problem := library_problem(library):
            return "unfit", f"worker {worker.address} {problem}"

    try:
        package = load_package(digest, archive, Path(worker.local_directory))
        tasks = unpickle(batch, PACKAGE, package, unpack)
        run_task = import_module(f"{package}.engines.tasks").run_task
        return "done", pickle.dumps([run_task(task, is_withdrawn) for task in tasks])
    except Exception as error:
        return "failed", f"{type(error).__name__}: {error}"


def is_withdrawn() -> bool:
    """Whether the Dask task that this thread is running has been cancelled.

    Dask has no public way to ask. If its private one goes, a cancelled task just runs to its end.
    """
    from distributed import get_worker

    worker = get_worker()
    try:
        return worker.state.tasks[worker.get_current_task()].state == "cancelled"
    except AttributeError:
        return False


def private_name(digest: str) -> str:
    """What a worker calls our package, so that another module named `pipeline` can stay."""
    return f"_bingo_sweep_{digest}"


def unpickle(
    data: bytes, their_name: str, our_name: str, unpack: Callable[[bytes], Any] = _unpack
) -> Any:
    """Load a pickle made by a process that knows the package under another name.

    `unpack` gives the long tuples that were packed apart, which hold only numbers and text.
    """

    class Renaming(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> object:
            if module.partition(".")[0] == their_name:
                module = our_name + module.removeprefix(their_name)
            return super().find_class(module, name)

        def persistent_load(self, packed: bytes) -> object:
            return unpack(packed)

    return Renaming(io.BytesIO(data)).load()


def load_package(digest: str, archive: bytes, scratch: Path) -> str:
    """The name under which exactly the client's code can be imported here."""
    name = private_name(digest)
    if name not in sys.modules:
        files: dict[str, bytes] = _unpack(archive)
        if _is_installed(files, digest):  # then its compiled kernel is probably cached too
            package = import_module(PACKAGE)
        else:
            root = tempfile.mkdtemp(prefix="bingo-sweep-", dir=scratch)
            for path, content in files.items():
                Path(root, path).parent.mkdir(parents=True, exist_ok=True)
                Path(root, path).write_bytes(content)
            package = ModuleType(name)
            package.__path__ = [root]
        sys.modules.setdefault(name, package)
    return sys.modules[name].__name__


def _is_installed(files: dict[str, bytes], digest: str) -> bool:
    """Whether PACKAGE is our very code. Somebody else's module of that name is never imported."""
    try:
        spec = importlib.util.find_spec(PACKAGE)
        if spec is None or not spec.submodule_search_locations:
            return False
        root = next(iter(spec.submodule_search_locations))
        same = all(Path(root, path).read_bytes() == content for path, content in files.items())
    except (OSError, ValueError):
        return False
    return same and bool(digest == import_module(f"{PACKAGE}.engines.tasks").DIGEST)
