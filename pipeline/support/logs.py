"""Where log messages go: the terminal, and run.log."""

import copy
import io
import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from .terminal import printable


class _Terminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        try:
            tqdm.write(prefix + record.getMessage(), file=sys.stderr)  # above the progress bar
        except OSError:
            self.handleError(record)


def log_to_terminal() -> None:
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a quick exit would leak
    logger = logging.getLogger("pipeline")
    logger.handlers, logger.propagate = [_Terminal()], False
    logger.setLevel(logging.INFO)
    # Other libraries' tracebacks, as from a connection that we gave up on, are no use to a user.
    logging.getLogger().addHandler(logging.NullHandler())


class Diversion(logging.Handler):
    """Is a logger's only handler while any run needs it. Runs in several threads may overlap."""

    def __init__(self, name: str, level: int | None = None) -> None:
        super().__init__()
        self._logger, self._level, self._users = logging.getLogger(name), level, 0
        self._guard = threading.Lock()
        self.usual = logging.Logger(name)  # the logger as it would be without us

    def __enter__(self) -> None:
        with self._guard:
            if not self._users:
                _copy_setup(self._logger, self.usual)
                self._logger.handlers, self._logger.propagate = [self], False
                self._logger.setLevel(self._level or self._logger.level)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self._users -= 1
            if not self._users:
                _copy_setup(self.usual, self._logger)


def _copy_setup(source: logging.Logger, target: logging.Logger) -> None:
    target.handlers, target.propagate = source.handlers, source.propagate
    target.parent = source.parent
    target.setLevel(source.level)


class _Recorder(Diversion):
    """Records every message, and passes on those that the caller's own setup would have shown."""

    def __init__(self) -> None:
        super().__init__("pipeline", logging.DEBUG)
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        self.logs: list[io.StringIO] = []

    def emit(self, record: logging.LogRecord) -> None:
        record = copy.copy(record)
        record.msg, record.args = printable(record.getMessage()), None
        for log in list(self.logs):
            print(self.format(record), file=log)
        if record.levelno >= self.usual.getEffectiveLevel():
            self.usual.callHandlers(record)


_recorder = _Recorder()


@contextmanager
def recorded_log() -> Iterator[io.StringIO]:
    _recorder.logs.append(log := io.StringIO())
    try:
        with _recorder:
            yield log
    finally:
        _recorder.logs.remove(log)
