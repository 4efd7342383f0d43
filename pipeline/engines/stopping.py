"""Let whoever starts some long work stop it. A thread cannot be interrupted, so the work asks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_withdrawn: ContextVar[Callable[[], bool]] = ContextVar("is_withdrawn", default=lambda: False)


class Withdrawn(Exception):
    """Nobody wants the result any more."""


@contextmanager
def stopping_when(is_withdrawn: Callable[[], bool]) -> Iterator[None]:
    """Within this block, and in this thread, `stop_if_withdrawn` asks that function."""
    token = _is_withdrawn.set(is_withdrawn)
    try:
        yield
    finally:
        _is_withdrawn.reset(token)


def stop_if_withdrawn() -> None:
    """The loops that play games call this several times a second."""
    if _is_withdrawn.get()():
        raise Withdrawn("it was withdrawn")
