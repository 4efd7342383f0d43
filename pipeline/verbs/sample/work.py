"""Single games of one point, from its keys to a dataset: what `sample()` does."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...config.read.resolve import Resolver
from ...engines.simulation.single_games import SingleGames
from ...formats.values import canonical, shown, whole_number
from ...plan.keys import MAX_GAMES
from ...plan.plan import Point
from ...rules import InputError
from ...support.logs import RunLogger
from ..common.one_point import plan_one_point
from .dataset import build_games_dataset

if TYPE_CHECKING:
    from xarray import Dataset

log = RunLogger(__name__)

MAX_BYTES = 10**9  # of a sample without chunks, and of one chunk of one variable
AUTO_CHUNK_BYTES = 32 * 10**6
MAX_CHUNKS = 100_000  # Dask's graph has a task for each


def plan_point(resolver: Resolver) -> Point:
    """The point that these keys define, checked as for a sweep."""
    if resolver.is_given("games"):
        raise InputError(
            "games is given twice, as an argument and in overrides", "drop the override"
        )
    plan, point, *_ = plan_one_point(resolver)
    for warning in plan.warnings:
        log.warning(warning)
    return point


def sample_point(point: Point, games: object, chunks: object) -> "Dataset":
    """The point's first `games` games. `games` and `chunks` are as the user gave them."""
    assert point.scenario is not None
    sequence = SingleGames(point.scenario, point.seed)
    count = whole_number("games", games, 1, MAX_GAMES)
    if chunks is not None:
        from ...runner.clusters.lazy_games import lazy_arrays  # Dask is slow to import

        chunk = _games_in_a_chunk(sequence, count, chunks)
        return build_games_dataset(point, lazy_arrays(sequence, count, chunk))

    each = sum(map(sequence.bytes_per_game, sequence.variables))
    if count * each > MAX_BYTES:
        raise InputError(
            f"games={count:,} would take {count * each / 1000000.0:,.0f} MB of memory, and the "
            f"limit is {MAX_BYTES / 1000000.0:,.0f} MB",
            f"add chunks='auto' for lazy Dask arrays, or use at most {MAX_BYTES // each:,} games",
        )
    return build_games_dataset(point, sequence.play(sequence.variables, 0, count))


def _games_in_a_chunk(sequence: SingleGames, games: int, chunks: object) -> int:
    if isinstance(chunks, Mapping):
        if list(chunks) != ["game"]:
            raise InputError(
                f"chunks={shown(chunks)}: only `game` can be cut into chunks",
                "give the number of games in a chunk, or 'auto'",
            )
        chunks = chunks["game"]
    largest = max(map(sequence.bytes_per_game, sequence.variables))
    most = MAX_BYTES // largest
    fewest = -(-games // MAX_CHUNKS)
    if fewest > most:
        raise InputError(
            f"games={games:,} will not fit in {MAX_CHUNKS:,} chunks of "
            f"{MAX_BYTES / 1000000.0:,.0f} MB",
            f"use at most {most * MAX_CHUNKS:,} games, or sweep(), which only counts them",
        )
    if canonical(chunks) == "auto":
        return max(AUTO_CHUNK_BYTES // largest, fewest)

    chunk = min(whole_number("chunks", chunks, 1, MAX_GAMES), games)
    if not fewest <= chunk <= most:
        raise InputError(
            f"chunks={chunk:,}: there may be up to {MAX_CHUNKS:,} chunks, of up to "
            f"{MAX_BYTES / 1000000.0:,.0f} MB each",
            f"use from {fewest:,} to {most:,} games, or 'auto'",
        )
    return chunk
