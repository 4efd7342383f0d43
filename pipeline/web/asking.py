"""The requests of a screen: its form, the wait for its answer, the answer, and its files."""

import re
from asyncio import to_thread
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tornado.web import HTTPError

from . import shelf
from .answer import PLOT, Screen
from .card_sets import sets_of
from .form import WHOLE_FORM, Form, Invalid
from .handler import Handler, wait_for
from .queries import Query, Queue
from .table_editor import fit_example

_PATIENCE = 1.0  # seconds for which a request waits for its answer, before it shows the progress


class ScreenHandler(Handler):
    def initialize(self, screen: Screen, queue: Queue) -> None:
        self.screen, self.queue = screen, queue

    def folder(self, name: str) -> Path:
        return shelf.ROOT / self.screen.name / name

    async def show(self, form: Form, name: str = "", waiting: Sequence[Query] = ()) -> None:
        """The form, beside the progress or the answer of the question that has this name."""
        folder = self.folder(name)
        query = next((each for each in waiting if each.folder == folder), None)
        answer = shelf.load(folder / "answer.json") if name else None
        asked = Form((answer and shelf.load(folder / "form.json")) or {})
        is_stale = asked.entries != form.entries
        self.draw(
            self.screen.name,
            **await to_thread(self.screen.show, form),
            title=self.screen.title,
            form=form,
            name=name,
            address=f"/{self.screen.name}/{name}",
            query=query,
            ahead=waiting[0].folder.relative_to(shelf.ROOT) if query in waiting[1:] else None,
            answer=answer,
            is_stale=is_stale,
            is_kept=self.screen.keeps_its_folder,
            sets=await to_thread(lambda: dict(sets_of(folder, answer["title"]) if answer else ())),
        )


class Asking(ScreenHandler):
    async def get(self) -> None:
        await self.show(Form.of(self.screen.example))

    async def post(self) -> None:
        form = self.sent_form()
        name = form["corrects"] if re.fullmatch(shelf.ID, form["corrects"]) else ""
        with suppress(Invalid):
            await to_thread(self._edit, form, name)
            if not form["edit"]:
                query = await self._ask(form, self.folder(name) if name else None)
                await wait_for(query.answered, _PATIENCE)
                return self.redirect(f"/{self.screen.name}/{query.folder.name}", status=303)
        if form["edit"] == "answered":
            self.queue.forget(self.folder(name))
        return await self.show(form, name, self.queue.unanswered)

    def _edit(self, form: Form, name: str) -> None:
        match form["edit"]:
            case "undo":
                form.undo()
            case "example":
                form.replace_all(Form.of(self.screen.example), "The example was put back.")
            case "answered" if name and (asked := shelf.load(self.folder(name) / "form.json")):
                form.replace_all(Form(asked), "The entries of the answer were put back.")
            case "grid":
                fit_example(form, Form.of(self.screen.example))
        self.screen.edit(form)

    async def _ask(self, form: Form, corrected: Path | None) -> Query:
        folder = shelf.new_folder(self.screen.name)
        if corrected and corrected.is_dir() and self.screen.keeps_its_folder and not form["as_new"]:
            folder = corrected
        calculation = await to_thread(self.screen.prepare, form, folder)
        again = self.queue.from_the_same_press(form)
        return again or self.queue.start(folder, form, calculation, corrected)


class Answering(ScreenHandler):
    async def get(self, name: str) -> None:
        folder = self.folder(name)
        if (query := self.queue.get(folder)) and self.get_query_argument("wait", None):
            await wait_for(query.answered, _PATIENCE)
        if query in (waiting := self.queue.unanswered) and query:
            return await self.show(Form(dict(query.form.values)), name, waiting)
        if query:
            query.answered.result()  # which raises if the query broke
        if query and not query.is_saved:
            return await self.show(query.form, name)
        if (values := shelf.load(folder / "form.json")) is None:
            raise HTTPError(404)
        form = Form(values, notes=query.form.notes if query else {})
        if not (folder / "answer.json").exists():
            form.refuse(WHOLE_FORM, "That work was not finished.")
        return await self.show(form, name)

    async def post(self, name: str) -> None:
        """Cancel the work."""
        if (query := self.queue.get(self.folder(name))) in self.queue.unanswered and query:
            query.cancel()
            await wait_for(query.answered, _PATIENCE)
        self.redirect(self.request.path, status=303)


class AnswerFile(ScreenHandler):
    async def get(self, name: str, file: str) -> None:
        """Only the files that the answer lists are served."""
        folder = self.folder(name)
        answer = shelf.load(folder / "answer.json")
        if answer is None or file not in (PLOT, *answer["downloads"], *answer["to_print"]):
            raise HTTPError(404)
        if (query := self.queue.get(folder)) and not (folder / file).exists():
            await wait_for(query.finished, None)
        try:
            content = await to_thread((folder / file).read_bytes)
        except FileNotFoundError:
            raise HTTPError(404) from None
        self.send_file(file, content, to_save=file in answer["downloads"])
