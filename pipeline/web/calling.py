"""The requests of a game: the caller's screen, the projector, and the sheet of winners."""

from asyncio import Lock, to_thread
from contextlib import suppress
from typing import Any, ClassVar

from tornado.ioloop import IOLoop
from tornado.routing import URLSpec
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..results.netcdf import to_netcdf
from ..rules import InputError
from ..verbs.check import sentences
from ..verbs.check.dataset import check_csv
from ..verbs.check.payouts import payouts_csv
from ..views.money import written
from . import shelf
from .board import board, stages_to_choose
from .form import Form, Invalid
from .handler import Handler
from .presses import pressed
from .sitting import FILE, Sitting
from .starting import Starting

_ONE_AT_A_TIME = Lock()  # so that each press is judged on what the last one saved


def _load(name: str) -> Sitting:
    if (saved := shelf.load(shelf.ROOT / "call" / name / FILE)) is None:
        raise HTTPError(404)
    sitting = Sitting.from_json(saved)
    try:
        if sitting.night and sitting.current >= len(sitting.records) > 0:
            sitting = sitting.going_to(len(sitting.records) - 1)  # a correction dropped it
        game = sitting.whole_game(sitting.play.stage)
    except InputError:  # its cards are gone
        raise HTTPError(404) from None
    try:
        game.at(sitting.play.called)
    except InputError:
        raise HTTPError(409) from None
    return sitting


class SittingHandler(Handler):
    def show(self, template: str, name: str, sitting: Sitting, **values: Any) -> None:
        values |= {"sitting": sitting, "address": f"/call/{name}", "written": written}
        self.draw(template, title=sitting.title, **values)


class Calling(SittingHandler):
    async def get(self, name: str) -> None:
        await self._show(name, Form.of({"ahead": self.get_query_argument("ahead", "")}))

    async def post(self, name: str) -> None:
        form = self.sent_form()
        with suppress(Invalid):
            async with _ONE_AT_A_TIME:
                sitting = await to_thread(lambda: pressed(_load(name), form))
                await to_thread(sitting.save, shelf.ROOT / "call" / name)
                Following.tell(name, sitting.version)
            return self.redirect(f"/call/{name}", status=303)
        return await self._show(name, form)

    async def _show(self, name: str, form: Form) -> None:
        self.show("game", name, form=form, **await to_thread(_for_the_caller, name, form))


def _for_the_caller(name: str, form: Form) -> dict[str, Any]:
    sitting = _load(name)
    values, request = board(sitting, form), sitting.request
    standing, names, findings = request.standing, request.names, []
    if standing is not None:
        findings = [*sentences.winners(standing, names), sentences.nearest(standing, names)]
        if form["ahead"]:
            findings += sentences.to_come(request.position, request.rest(), names)
    return values | {
        "findings": findings,
        "can_look_ahead": standing is not None and not standing.is_over and not form["ahead"],
        "stages": stages_to_choose(sitting),
        "command": sitting.command(values["claim"] and values["claim"]["card"]),
    }


class Projector(SittingHandler):
    async def get(self, name: str) -> None:
        self.show("projector", name, **await to_thread(lambda: board(_load(name), Form({}))))


class Winners(SittingHandler):
    async def get(self, name: str, suffix: str | None) -> None:
        sitting = await to_thread(_load, name)
        rows = [row for game in sitting.winners() for row in game]
        if suffix:
            return self.send_file("winners.csv", payouts_csv(rows), to_save=True)
        return self.show("winners", name, sitting, rows=rows)


class GameFile(Handler):
    async def get(self, name: str, file: str) -> None:
        sitting = await to_thread(_load, name)
        request = sitting.whole_game(sitting.play.stage).at(sitting.play.called)
        if request.standing is None:
            raise HTTPError(404)
        write = check_csv if file.endswith(".csv") else to_netcdf
        content = await to_thread(lambda: write(request.to_dataset(request.rest())))
        self.send_file(file, content, to_save=True)


class Following(Handler, WebSocketHandler):
    """Tells a window that its sitting has changed. Tornado refuses those of other sites."""

    _windows: ClassVar[set["Following"]] = set()

    def open(self, *args: str, **kwargs: str) -> None:
        """It may have missed a change since it was drawn."""
        self.set_nodelay(True)
        self._windows.add(self)
        IOLoop.current().add_callback(self._look, args[0])

    def on_message(self, message: str | bytes) -> None:
        """A window has nothing to say here."""

    def on_close(self) -> None:
        self._windows.discard(self)

    @classmethod
    def catch_up(cls) -> None:
        """A night may have been corrected while it is called."""
        for name in {window.path_args[0] for window in cls._windows}:
            IOLoop.current().add_callback(cls._look, name)

    @classmethod
    async def _look(cls, name: str) -> None:
        with suppress(HTTPError):
            cls.tell(name, await to_thread(lambda: _load(name).version))

    @classmethod
    def tell(cls, name: str, version: str) -> None:
        for window in [each for each in cls._windows if each.path_args == [name]]:
            with suppress(WebSocketClosedError):
                window.write_message(version)


ROUTES = [
    URLSpec("/call", Starting),
    URLSpec(f"/call/({shelf.ID})", Calling),
    URLSpec(f"/call/({shelf.ID})/board", Projector),
    URLSpec(f"/call/({shelf.ID})/changes", Following),
    URLSpec(rf"/call/({shelf.ID})/winners(\.csv)?", Winners),
    URLSpec(rf"/call/({shelf.ID})/(game\.csv|game\.nc)", GameFile),
]
