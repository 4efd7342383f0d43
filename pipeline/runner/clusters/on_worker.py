"""The first code of ours that a worker runs. It is sent as text, and imports none of the rest.

A worker that cannot unpickle a task exits, so no task may name our package or hold bytecode.
Instead it carries this file's source, the package's source and its own pickled self.
"""

import importlib.util
import io
import pickle
import sys
import tempfile
import zlib
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

HOME = "pipeline"
OLDEST = {"numpy": (2, 0), "numba": (0, 61)}


def probe(name: str) -> str:
    """Why this worker cannot use a library, or "" if it can."""
    try:
        version = import_module(name).__version__
    except Exception as error:
        return f"cannot import {name} ({error})"
    if tuple(int(part) for part in version.split(".")[:2]) < OLDEST[name]:
        return f"has {name} {version}, and needs {name}>={'.'.join(map(str, OLDEST[name]))}"
    return ""


def serve(digest: str, archive: bytes, needs: list[str], task: bytes) -> tuple[str, Any]:
    """Run a task: ("done", its pickled result), ("failed", why) or ("unfit", why)."""
    from distributed import get_worker

    worker = get_worker()
    for problem in filter(None, map(probe, needs)):
        return "unfit", f"worker {worker.address} {problem}"
    try:
        package = _package(digest, archive, Path(worker.local_directory))
        return "done", pickle.dumps(unpickle(task, HOME, package)())
    except Exception as error:
        return "failed", f"{type(error).__name__}: {error}"


def alias(digest: str) -> str:
    return f"_bingo_sweep_{digest}"


def unpickle(data: bytes, theirs: str, ours: str) -> Any:
    """Load a pickle made by a process that knows the package under another name."""

    class Renaming(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            head, dot, rest = module.partition(".")
            return super().find_class(ours + dot + rest if head == theirs else module, name)

    return Renaming(io.BytesIO(data)).load()


def _package(digest: str, archive: bytes, scratch: Path) -> str:
    """The name under which exactly the client's code can be imported here."""
    name = alias(digest)
    if name not in sys.modules:
        files: dict[str, bytes] = pickle.loads(zlib.decompress(archive))
        if _is_installed(files, digest):  # then its compiled kernel is probably cached too
            package = import_module(HOME)
        else:
            package = ModuleType(name)
            package.__path__ = [root := tempfile.mkdtemp(prefix="bingo-sweep-", dir=scratch)]
            for path, content in files.items():
                Path(root, path).parent.mkdir(parents=True, exist_ok=True)
                Path(root, path).write_bytes(content)
        sys.modules.setdefault(name, package)
    return sys.modules[name].__name__


def _is_installed(files: dict[str, bytes], digest: str) -> bool:
    """Whether HOME is our very code. Somebody else's module of that name is not even imported."""
    try:
        spec = importlib.util.find_spec(HOME)
        root = next(iter((spec and spec.submodule_search_locations) or ()))
        same = all(Path(root, path).read_bytes() == content for path, content in files.items())
    except (OSError, ValueError, StopIteration):
        return False
    return same and bool(digest == import_module(f"{HOME}.engines.tasks").DIGEST)
