"""Ctrl-C and SIGTERM as a flag, so that the run stops between two steps."""

import contextvars
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from types import FrameType
from typing import Any, Self, TypeVar

T = TypeVar("T")
TICK = 0.1  # seconds between looks at the flag


class Stopped(Exception):
    """A signal asked the run to stop."""


class Monitor:
    """While open, takes over the signals, if this thread can."""

    def __init__(self) -> None:
        self.signal: int | None = None
        self._before: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            numbers = [signal.SIGINT, signal.SIGTERM]
            if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
                numbers.append(signal.SIGHUP)  # a dropped connection, unless under nohup
            for number in numbers:
                if signal.getsignal(number) is not None:  # else it could not be put back
                    self._before[number] = signal.signal(number, self._note)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    def _note(self, number: int, _frame: FrameType | None) -> None:
        self.signal = self.signal or number

    def check(self) -> None:
        if self.signal:
            raise Stopped

    def wait(self, future: Future[T], seconds: float) -> T:
        """The future's result; TimeoutError after `seconds`, or Stopped."""
        deadline = time.monotonic() + seconds
        while not wait([future], TICK).done:
            self.check()
            if time.monotonic() > deadline:
                raise TimeoutError
        return future.result()


def in_background(function: Callable[[], T], daemon: bool = True) -> Future[T]:
    """Call something that may never return, by default in a thread that cannot hold up the exit.

    What is sure to return should be no `daemon`: one cut off in C++ code aborts the process.
    """
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    context = contextvars.copy_context()  # which says whose log its messages belong in
    threading.Thread(target=context.run, args=[run], daemon=daemon).start()
    return future
