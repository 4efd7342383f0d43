"""Progress on stderr: a bar on a terminal or in a notebook, else a plain line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from ..support.logs import RunLogger
from .effort import duration
from .monitor import Progress

log = RunLogger(__name__)
_LINE_EVERY = 10  # seconds
_LONG = 60  # seconds


@contextmanager
def show_progress(on_stop: str = "keeps what is done") -> Iterator[Callable[[Progress], None]]:
    live = sys.stderr.isatty() or "ipykernel" in sys.modules
    looks = "{percentage:3.0f}%|{bar}| {desc}"
    bar = tqdm(total=1, bar_format=looks, desc="starting", leave=False, disable=not live)
    began, next_line, warned = time.monotonic(), 0.0, False

    def update(progress: Progress) -> None:
        nonlocal next_line, warned
        fraction, games, seconds_left = progress
        measured = games or time.monotonic() > began + 1  # until then, the time left is a guess
        if measured and seconds_left > _LONG and not warned:
            warned = True
            log.info(f"this will take about {duration(seconds_left)}; Ctrl-C {on_stop}")
        status = f"ETA {duration(seconds_left)}"
        if games:
            status = f"{games:,} games, {status}"
        if live:
            bar.set_description_str(status, refresh=False)
            bar.miniters = 0
            bar.update(fraction - bar.n)
        elif measured and time.monotonic() > next_line:
            next_line = time.monotonic() + _LINE_EVERY
            log.info(f"{fraction:4.0%}  {status}")

    with bar:
        yield update
