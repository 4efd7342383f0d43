"""Start the page on loopback, and keep it up until Ctrl-C."""

import asyncio
import errno
import logging
import signal
import socket
import sys
import webbrowser
from threading import Thread

from tornado.httpserver import HTTPServer
from tornado.httputil import ParseBodyConfig, ParseMultipartConfig, set_parse_body_config
from tornado.netutil import bind_sockets
from tornado.routing import URLSpec
from tornado.web import Application

from ..rules import InputError
from ..runner.monitor import Monitor
from ..support.files import check_writable
from ..support.terminal import complain, say
from ..verbs.verb import Typed
from . import calling, shelf
from .asking import AnswerFile, Answering, Asking
from .form import MAX_UPLOAD_BYTES
from .grids import GRIDS, offer
from .handler import Home, NotFound, Static
from .queries import Queue
from .reprint import Reprint
from .screens import SCREENS, odds

_LOOPBACK = "127.0.0.1"
_MAX_BODY_BYTES = 4 * MAX_UPLOAD_BYTES  # so that a file a little too large still gets its message
_MAX_FIELDS = 2500  # Tornado's usual 100 would not hold a table
# A request gives up the GIL at each NumPy step, and by default waits 5 ms for a query to return it.
_SWITCH_SECONDS = 0.0005


def command(typed: Typed) -> None:
    if not 0 <= (port := typed.arguments.port) < 2**16:
        raise InputError(f"--port {port} is not from 0 to 65535")
    serve(port, open_browser=not typed.arguments.no_browser)


def serve(port: int, open_browser: bool) -> None:
    check_writable("the page's folder", shelf.ROOT)
    sockets = _listen(port)
    address = f"http://{_LOOPBACK}:{sockets[0].getsockname()[1]}/"
    say(address)
    complain(f"Your work is kept in {shelf.ROOT.absolute()}. Ctrl-C stops the page.")
    sys.setswitchinterval(_SWITCH_SECONDS)
    set_parse_body_config(ParseBodyConfig(ParseMultipartConfig(max_parts=_MAX_FIELDS)))
    logging.getLogger("pipeline").setLevel(logging.ERROR)  # the page says what there is to say
    logging.getLogger("tornado.application").addHandler(logging.StreamHandler())
    if open_browser:  # some browsers do not return until they are closed
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    raise SystemExit(128 + asyncio.run(_answer_requests(sockets)))


def _listen(port: int) -> list[socket.socket]:
    try:
        return bind_sockets(port, _LOOPBACK)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is taken",
                f"if this page is running already, open http://{_LOOPBACK}:{port}/, and otherwise "
                "add --port 0 for any free port",
            ) from None
        raise InputError(f"port {port} cannot be used ({error.strerror})", "try --port 0") from None


async def _answer_requests(sockets: list[socket.socket]) -> int:
    """Until a signal comes, whose number is returned."""
    loop, signals = asyncio.get_running_loop(), asyncio.Queue[int]()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda got, _: loop.call_soon_threadsafe(signals.put_nowait, got))
    queue = Queue(_warm_up, lambda: loop.call_soon_threadsafe(calling.Following.catch_up))
    application = Application(
        [*_routes(queue)],
        default_handler_class=NotFound,
        xsrf_cookies=True,
        # A cookie is shared by all the ports of a host, and Jupyter's has the usual name.
        xsrf_cookie_name="bingo_xsrf",
        # A strict one is not sent on arrival by a link, and would be replaced under other tabs.
        xsrf_cookie_kwargs={"httponly": True, "samesite": "Lax"},
    )
    server = HTTPServer(application, max_body_size=_MAX_BODY_BYTES)
    server.add_sockets(sockets)
    got = await signals.get()
    for number in (signal.SIGINT, signal.SIGTERM):  # another need not wait for the work to stop
        signal.signal(number, signal.SIG_DFL)
    loop.set_exception_handler(lambda *_: None)  # requests that are cut short are no news
    server.stop()
    await server.close_all_connections()  # or Tornado would send each waiting tab an error page
    queue.close()
    return got


def _routes(queue: Queue) -> list[URLSpec]:
    routes = [
        URLSpec("/", Home),
        URLSpec(r"/static/((?:page|call)\.(?:css|js)|common\.js|icon\.svg)", Static),
        URLSpec(r"/favicon\.ico", Static),  # which a browser asks for beside printed cards
        *calling.ROUTES,
    ]
    for screen in SCREENS:
        given = {"screen": screen, "queue": queue}
        routes += [
            URLSpec(f"/{screen.name}", Asking, given),
            URLSpec(f"/{screen.name}/({shelf.ID})", Answering, given),
            URLSpec(f"/{screen.name}/({shelf.ID})/again", Reprint, given),
            URLSpec(f"/{screen.name}/({shelf.ID})/(.+)", AnswerFile, given),
        ]
    return routes


def _warm_up() -> None:
    """Load the patterns, the libraries and the fonts while the browser opens."""
    offer("us75")
    odds.work_out({"pattern": "x", "games": 0}, Monitor())
    for grid in GRIDS:
        offer(grid)
