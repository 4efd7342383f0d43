"""Watch a run and stop it, from any thread. A run stops between two steps, where it is whole."""

import contextvars
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
TICK = 0.1  # seconds between looks at whether to stop
_in_background: set[Future[Any]] = set()


class Stopped(Exception):
    """Somebody asked the run to stop."""


class Progress(NamedTuple):
    fraction: float  # of the run's expected time that has gone
    games: int  # played so far, not counting those from checkpoints
    seconds_left: float


class Monitor:
    """Give one to `sweep(monitor=...)`. Any thread may then read `progress`, or call `stop`.

    `on_progress` is called in the run's own thread, each time that some work has been finished.
    """

    def __init__(self, on_progress: Callable[[Progress], object] = lambda _: None) -> None:
        self.on_progress = on_progress
        self.progress: Progress | None = None  # until the first work is finished
        self.signal: int | None = None  # the one that stopped the run

    def stop(self, as_signal: int = signal.SIGINT) -> None:
        """Ask the run to stop and save its work, as Ctrl-C does."""
        self.signal = self.signal or as_signal

    def note(self, progress: Progress) -> None:
        self.progress = progress
        self.on_progress(progress)

    def check(self) -> None:
        if self.signal:
            raise Stopped

    def wait(self, future: Future[T], seconds: float) -> T:
        """The future's result. Raises TimeoutError after `seconds`, or Stopped."""
        deadline = time.monotonic() + seconds
        while not wait([future], TICK).done:
            self.check()
            if time.monotonic() > deadline:
                raise TimeoutError
        return future.result()


@contextmanager
def stopping_on_signals(monitor: Monitor) -> Iterator[Monitor]:
    """Let Ctrl-C and its kin stop the run. Only the main thread can hear signals."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        numbers.append(signal.SIGHUP)  # a dropped connection, unless under nohup
    with ExitStack() as afterwards:
        for number in numbers if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) is not None:  # else it could not be put back
                before = signal.signal(number, lambda number, _frame: monitor.stop(number))
                afterwards.callback(signal.signal, number, before)
        yield monitor


def in_background(function: Callable[[], T], daemon: bool = True) -> Future[T]:
    """Call something that may never return, by default in a thread that cannot hold up the exit.

    Work that is sure to return should not be a `daemon`: one that is cut off in C++ code aborts
    the process.
    """
    future: Future[T] = Future()
    _in_background.add(future)
    future.add_done_callback(_in_background.discard)

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    context = contextvars.copy_context()  # which says whose log its messages belong in
    threading.Thread(target=context.run, args=[run], daemon=daemon).start()
    return future


def background_work_ends(within_seconds: float) -> bool:
    return not wait(_in_background.copy(), within_seconds).not_done
