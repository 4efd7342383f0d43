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
from .jobs import Jobs

_PATIENCE = 1.0  # seconds for which a request waits for its answer, before it shows the progress


class ScreenHandler(Handler):
    def initialize(self, screen: Screen, jobs: Jobs) -> None:
        self.screen, self.jobs = screen, jobs

    def folder(self, name: str) -> Path:
        return shelf.ROOT / self.screen.name / name

    async def show(self, form: Form, **state: Any) -> None:
        values = await to_thread(self.screen.show, form)
        state = {"answer": None, "job": None, "address": ""} | state
        self.draw(self.screen.name, title=self.screen.title, form=form, **state, **values)


class Asking(ScreenHandler):
    async def get(self) -> None:
        await self.show(Form.of(self.screen.example))

    async def post(self) -> None:
        form, folder = self.sent_form(), shelf.new_folder(self.screen.name)
        with suppress(Invalid):
            await to_thread(self.screen.edit, form)
            if not form["edit"]:
                task = await to_thread(self.screen.prepare, form, folder)
                await wait_for(self.jobs.start(folder, form, task).answered, _PATIENCE)
                return self.redirect(f"/{self.screen.name}/{folder.name}", status=303)
        return await self.show(form)


class Answering(ScreenHandler):
    async def get(self, name: str) -> None:
        folder = self.folder(name)
        job, address = self.jobs.get(folder), self.request.path
        if job and self.get_query_argument("wait", None):
            await wait_for(job.answered, _PATIENCE)
        if job and (waiting := self.jobs.unanswered) and job in waiting:
            ahead = None if waiting[0] is job else waiting[0].folder.relative_to(shelf.ROOT)
            return await self.show(Form(job.form.values), job=job, ahead=ahead, address=address)
        if job:
            job.answered.result()  # which raises if the job broke
        values, answer = shelf.load(folder / "form.json"), shelf.load(folder / "answer.json")
        if values is None:
            raise HTTPError(404)
        form = Form(values, notes=job.form.notes if job else {})
        if answer is None:
            form.errors = job.form.errors if job else {WHOLE_FORM: "That work was not finished."}
        sets = await to_thread(dict, sets_of(folder, answer["title"])) if answer else {}
        return await self.show(form, answer=answer, address=address, sets=sets)

    async def post(self, name: str) -> None:
        """Cancel the work."""
        if (job := self.jobs.get(self.folder(name))) in self.jobs.unanswered and job:
            job.cancel()
            await wait_for(job.answered, _PATIENCE)
        self.redirect(self.request.path, status=303)


class AnswerFile(ScreenHandler):
    async def get(self, name: str, file: str) -> None:
        """Only the files that the answer lists are served."""
        folder = self.folder(name)
        answer = shelf.load(folder / "answer.json")
        if answer is None or file not in (PLOT, *answer["downloads"], *answer["to_print"]):
            raise HTTPError(404)
        if (job := self.jobs.get(folder)) and not (folder / file).exists():
            await wait_for(job.finished, None)
        try:
            content = await to_thread((folder / file).read_bytes)
        except FileNotFoundError:
            raise HTTPError(404) from None
        self.send_file(file, content, to_save=file in answer["downloads"])
