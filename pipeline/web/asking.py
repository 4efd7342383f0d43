"""The requests of a screen: its form, the wait for its answer, the answer, and its files."""

from asyncio import to_thread
from contextlib import suppress
from pathlib import Path
from typing import Any

from tornado.web import HTTPError

from . import shelf
from .answer import PLOT, Screen
from .card_sets import sets_of
from .form import WHOLE_FORM, Form, Invalid
from .handler import Handler, wait_for
from .queries import Queue

_PATIENCE = 1.0  # seconds for which a request waits for its answer, before it shows the progress


class ScreenHandler(Handler):
    def initialize(self, screen: Screen, queue: Queue) -> None:
        self.screen, self.queue = screen, queue

    def folder(self, name: str) -> Path:
        return shelf.ROOT / self.screen.name / name

    async def show(self, form: Form, **state: Any) -> None:
        values = await to_thread(self.screen.show, form)
        state = {"answer": None, "query": None, "address": ""} | state
        self.draw(self.screen.name, title=self.screen.title, form=form, **state, **values)


class Asking(ScreenHandler):
    async def get(self) -> None:
        await self.show(Form.of(self.screen.example))

    async def post(self) -> None:
        form, folder = self.sent_form(), shelf.new_folder(self.screen.name)
        with suppress(Invalid):
            await to_thread(self.screen.edit, form)
            if not form["edit"]:
                calculation = await to_thread(self.screen.prepare, form, folder)
                await wait_for(self.queue.start(folder, form, calculation).answered, _PATIENCE)
                return self.redirect(f"/{self.screen.name}/{folder.name}", status=303)
        return await self.show(form)


class Answering(ScreenHandler):
    async def get(self, name: str) -> None:
        folder = self.folder(name)
        query, address = self.queue.get(folder), self.request.path
        if query and self.get_query_argument("wait", None):
            await wait_for(query.answered, _PATIENCE)
        if query and (waiting := self.queue.unanswered) and query in waiting:
            ahead = None if waiting[0] is query else waiting[0].folder.relative_to(shelf.ROOT)
            return await self.show(
                Form(query.form.values), query=query, ahead=ahead, address=address
            )
        if query:
            query.answered.result()  # which raises if the query broke
        values, answer = shelf.load(folder / "form.json"), shelf.load(folder / "answer.json")
        if values is None:
            raise HTTPError(404)
        form = Form(values, notes=query.form.notes if query else {})
        if answer is None:
            form.errors = (
                query.form.errors if query else {WHOLE_FORM: "That work was not finished."}
            )
        sets = await to_thread(dict, sets_of(folder, answer["title"])) if answer else {}
        return await self.show(form, answer=answer, address=address, sets=sets)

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
