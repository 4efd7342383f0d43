"""Single games as Dask arrays, which any scheduler can compute, with or without our package.

The user computes them later, on workers that we never meet, so the graph itself carries the code:
one key holds it as bytes, and the tasks name only the standard library. See also delivery.py.
"""

import operator
import pickle
from pathlib import Path
from typing import Any

import cloudpickle
from dask.array.core import Array
from dask.tokenize import tokenize

from ...engines.simulation.single_games import VARIABLES, SingleGames
from ...engines.tasks import DIGEST
from . import on_worker
from .delivery import ARCHIVE


def lazy_arrays(sequence: SingleGames, games: int, chunk: int) -> dict[str, Array]:
    """An array (game, ...) for each variable, in independent chunks of `chunk` games."""
    player = cloudpickle.dumps(_player(DIGEST, ARCHIVE, pickle.dumps(sequence)))
    player_key = f"bingo_code-{tokenize(player)}"
    spans = [(start, min(start + chunk, games)) for start in range(0, games, chunk)]
    lengths = tuple(stop - start for start, stop in spans)

    arrays = {}
    for name in sequence.variables:
        key, shape = f"bingo_{name}-{tokenize(player_key, games, chunk)}", sequence.shape(name)
        graph: dict[Any, Any] = {player_key: player}
        for number, (start, stop) in enumerate(spans):
            task = (operator.call, (pickle.loads, player_key), name, start, stop)
            graph[key, number, *(0 for _ in shape)] = task
        chunks = (lengths, *((size,) for size in shape))
        arrays[name] = Array(graph, key, chunks, VARIABLES[name].dtype)  # type: ignore[no-untyped-call]
    return arrays


def _player(digest: str, archive: bytes, pickled_sequence: bytes) -> Any:
    """A function that plays one chunk. It is nested so that cloudpickle sends it whole."""

    def play(name: str, start: int, stop: int) -> Any:
        from distributed import get_worker

        try:
            scratch = Path(get_worker().local_directory)
        except ValueError:  # there is no cluster, so this is the user's own Python
            package = on_worker.PACKAGE
        else:
            if problem := on_worker.library_problem("numpy"):
                raise RuntimeError(f"worker {get_worker().address} {problem}")
            package = on_worker.load_package(digest, archive, scratch)
        sequence = on_worker.unpickle(pickled_sequence, on_worker.PACKAGE, package)
        return sequence.play([name], start, stop)[name]

    return play
