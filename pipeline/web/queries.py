"""Work that is done off the server's thread, so that a game can be called in the meantime."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Timer

from ..errors import SweepError, SweepInterrupted
from ..rules import InputError
from ..runner.monitor import Monitor
from ..support.terminal import complain
from . import shelf
from .answer import Calculation, Files
from .form import WHOLE_FORM, Form, Invalid
from .plain_words import in_plain_words

MAX_QUERIES = 5  # running or waiting
MAX_MINUTES = 10  # for one query
WENT_WRONG = "Something went wrong. The window in which the page was started has the details."
_KEPT = 100  # finished queries, whose errors can still be shown


@dataclass(eq=False)
class Query:
    folder: Path
    form: Form  # it takes the errors, if the query fails
    monitor: Monitor = field(default_factory=Monitor)
    answered: Future[None] = field(default_factory=Future)  # or failed, or was cancelled
    finished: Future[None] = field(default_factory=Future)  # with its last file written
    is_saved: bool = False  # whether it got its answer

    def cancel(self, why: str = "Cancelled. Your entries are as you left them.") -> None:
        self.form.refuse(WHOLE_FORM, why)
        self.monitor.stop()
        if self.finished.cancel():  # it had not begun
            self.answered.set_result(None)

    def run(self, calculation: Calculation) -> None:
        too_long = f"That was stopped at the limit of {MAX_MINUTES} minutes. Ask for less."
        timer = Timer(60 * MAX_MINUTES, self.cancel, [too_long])
        timer.start()
        try:
            later = self._answer(calculation)
        except Exception as error:  # a bug, which the request for the answer will report
            self.answered.set_exception(error)
        else:
            self.answered.set_result(None)
            shelf.save(self.folder, later())
        finally:
            timer.cancel()

    def _answer(self, calculation: Calculation) -> Callable[[], Files]:
        """Save the answer, or put the reason for there being none in the form."""
        try:
            answer, files, later = calculation(self.monitor)
            saved = {"form.json": self.form.entries, "answer.json": asdict(answer)}
            shelf.save(self.folder, {**files, **{k: shelf.as_json(v) for k, v in saved.items()}})
            self.is_saved = True
            return later
        except InputError as error:
            self.form.refuse(WHOLE_FORM, in_plain_words(error))
        except SweepError as error:  # no entry is at fault, and its advice is for a terminal
            complain(str(error))
            self.form.refuse(WHOLE_FORM, WENT_WRONG)
        except OSError as error:
            self.form.refuse(WHOLE_FORM, cannot_save(error))
        except (Invalid, SweepInterrupted):
            pass  # the form has the reason already
        return dict


def cannot_save(error: OSError) -> str:
    return f"Nothing could be saved in {shelf.ROOT.absolute()} ({error.strerror})."


class Queue:
    """They run one at a time, since each uses every core, and matplotlib is not thread-safe."""

    def __init__(
        self, first: Callable[[], object], after_each: Callable[[], object] = dict
    ) -> None:
        self._after_each = after_each
        self._thread = ThreadPoolExecutor(1, "page-queue")
        self._thread.submit(first)
        self._queries: dict[Path, Query] = {}

    def get(self, folder: Path) -> Query | None:
        return self._queries.get(folder)

    def forget(self, folder: Path) -> None:
        """The folder's own answer is shown again, in place of a correction that failed."""
        if (query := self.get(folder)) and query.finished.done():
            del self._queries[folder]

    @property
    def unanswered(self) -> list[Query]:
        """The first is running, and the others wait for it."""
        return [query for query in self._queries.values() if not query.answered.done()]

    def from_the_same_press(self, form: Form) -> Query | None:
        """Each form that is drawn has a `press` of its own, which a double click sends twice."""
        alike = (query for query in self._queries.values() if query.form.values == form.values)
        return next(alike, None) if form["press"] else None

    def start(
        self, folder: Path, form: Form, calculation: Calculation, corrected: Path | None = None
    ) -> Query:
        """An answer that the folder has already stays, with its form, until there is a new one."""
        for earlier in self.unanswered:
            if earlier.folder == corrected:
                earlier.cancel("A later question took the place of this one.")
        if len(self.unanswered) >= MAX_QUERIES:
            form.refuse(
                WHOLE_FORM, f"{MAX_QUERIES} questions are waiting already. Cancel one first."
            )
            raise Invalid
        if not (folder / "answer.json").exists():
            shelf.save(folder, {"form.json": shelf.as_json(form.entries)})
        form.uploads = {}
        self._queries.pop(folder, None)  # so that the new one goes to the end of the line
        query = self._queries[folder] = Query(folder, form)
        query.answered.add_done_callback(lambda _: self._after_each())
        query.finished = self._thread.submit(query.run, calculation)
        for old in [each for each in self._queries.values() if each.finished.done()][:-_KEPT]:
            del self._queries[old.folder]
        return query

    def close(self) -> None:
        for query in self.unanswered:
            query.cancel()
        self._thread.shutdown()
