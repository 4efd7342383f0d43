"""What every request has in common: who may ask, what a browser may do, and how a page is drawn."""

import asyncio
import secrets
from concurrent.futures import Future
from contextlib import suppress
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from jinja2 import PackageLoader
from tornado.web import HTTPError, RequestHandler

from ..views.templates import TEMPLATES as REPORT_TEMPLATES
from . import form
from .form import Form, Upload
from .queries import WENT_WRONG, cannot_save

TEMPLATES = REPORT_TEMPLATES.overlay(loader=PackageLoader(__package__))
# Any site can make its own name lead to this machine, but it cannot send one of these as its Host.
_OWN_NAMES = ("127.0.0.1", "localhost")
_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"
_FOR_SCREENS = "; ".join(
    f"{kind} 'self'"
    for kind in ("style-src", "script-src", "img-src", "connect-src", "form-action")
)
_FOR_PAPER = "style-src 'unsafe-inline'; img-src data: 'self'; form-action 'none'"
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".csv": "text/csv; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}
_PROBLEMS = {
    400: "The browser sent something that this page cannot read.",
    403: "That form is out of date, or came from another site. Reload the page and try again.",
    404: "There is nothing at this address. If there once was, its folder has been removed.",
    409: "The plan of the night has been changed, and these calls no longer fit it.",
    500: WENT_WRONG,
}


class Handler(RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", f"{_NOTHING_ELSE}; {_FOR_SCREENS}")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        if self.request.host_name not in _OWN_NAMES:
            raise HTTPError(403, "foreign Host")

    def sent_form(self) -> Form:
        """A text of several lines keeps its margins, since a table may start with an empty cell."""
        values = {
            name: [
                text if "\n" in text.strip() else text.strip()
                for text in self.get_body_arguments(name, strip=False)
            ]
            for name in self.request.body_arguments.keys() - {"_xsrf"}
        }
        uploads = {
            name: Upload(PurePath(first.filename).suffix.lower(), first.body)
            for name, (first, *_) in self.request.files.items()
        }
        return Form(values, uploads)

    def draw(self, template: str, **values: Any) -> None:
        page = TEMPLATES.get_template(f"{template}.html.jinja")
        limit = {"most_bytes": form.MAX_UPLOAD_BYTES, "too_large": form.TOO_LARGE}
        # A refused request may have come without the cookie, and must not replace other tabs' one.
        xsrf = "" if template == "problem" else self.xsrf_token.decode()
        press = secrets.token_hex(8)  # by which a form that is sent twice is known
        self.finish(page.render(screen=template, xsrf=xsrf, press=press, **limit, **values))

    def send_file(self, name: str, content: bytes, to_save: bool = False) -> None:
        path = PurePath(name)
        self.set_header("Content-Type", _TYPES.get(path.suffix, "application/octet-stream"))
        if path.suffix == ".html":  # cards and reports hold their own styles, and run no script
            self.set_header("Content-Security-Policy", f"{_NOTHING_ELSE}; {_FOR_PAPER}")
        if to_save:
            self.set_header("Content-Disposition", f'attachment; filename="{path.name}"')
        self.finish(content)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        if self.request.host_name not in _OWN_NAMES:
            self.send_file("refusal.txt", b"This page answers only at 127.0.0.1 and localhost.\n")
            return
        _, error, _ = kwargs.get("exc_info", (None, None, None))
        problem = _PROBLEMS.get(status_code, _PROBLEMS[400])
        self.draw("problem", problem=cannot_save(error) if isinstance(error, OSError) else problem)


class Static(Handler):
    def get(self, name: str = "icon.svg") -> None:
        self.set_header("Cache-Control", "no-cache")
        self.send_file(name, files(__package__).joinpath("static", name).read_bytes())


class Home(Handler):
    def get(self) -> None:
        self.redirect("/odds")


class NotFound(Handler):
    def prepare(self) -> None:
        super().prepare()
        raise HTTPError(404)


async def wait_for(future: Future[None], seconds: float | None) -> None:
    """Wait until it is done or the time is up, and leave it as it is."""
    done = asyncio.Event()
    loop = asyncio.get_running_loop()
    future.add_done_callback(lambda _: loop.call_soon_threadsafe(done.set))
    with suppress(TimeoutError):
        await asyncio.wait_for(done.wait(), seconds)
