"""The page, on a warm server"""

import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from statistics import median
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from playwright.sync_api import sync_playwright

from .measure import print_table

_ROUNDS = 20
_LONG_JOB = {"grid": "uk90", "pattern": "line+double_line+blackout", "cards": 100_000}
# Both windows read the computer's clock. A timer set within a frame fires once that is painted.
_AWAIT_A_CALL = """() => { window.shown = new Promise((done) => {
  const painted = () => requestAnimationFrame(() => setTimeout(() => done(Date.now())));
  const changes = { characterData: true, childList: true, subtree: true };
  new MutationObserver(painted).observe(document.getElementById("count"), changes);
}); }"""
_DRAW = "() => { const at = Date.now(); document.getElementById('draw').click(); return at; }"


class _Client:
    """It follows redirects, as a browser does, and remembers where they led."""

    def __init__(self, address: str) -> None:
        self._opener, self.address = build_opener(ProxyHandler({}), HTTPCookieProcessor()), address
        (self._token,) = re.findall(rb'name="_xsrf" value="([^"]*)"', self.get("/call"))

    def get(self, path: str, body: bytes | None = None) -> bytes:
        with self._opener.open(urljoin(self.address, path), body) as reply:
            self.address = reply.url.partition("?")[0]
            self.page = bytes(reply.read())
            return self.page

    def post(self, path: str, **fields: object) -> bytes:
        return self.get(path, urlencode({"_xsrf": self._token, **fields}).encode())

    def ask(self, path: str, **fields: object) -> None:
        page = self.post(path, **fields)
        while b"data-wait" in page:
            page = self.get(f"{self.address}?wait=1")
        assert b'-error"' not in page

    def press(self, do: str, **fields: object) -> None:
        """A button of the caller's screen, which must be the last that was fetched."""
        seen = re.findall(rb'name="seen" value="(\w+)"', self.page)[0]
        self.ask(self.address, do=do, seen=seen, **fields)


def _row(name: str, step: Callable[[int], object], then: Callable[[], object] = str) -> list[str]:
    times = []
    for number in range(_ROUNDS):
        began = time.perf_counter()
        step(number)
        times.append(1000 * (time.perf_counter() - began))
        then()
    return _summary(name, times)


def _summary(name: str, times: list[float]) -> list[str]:
    return [name, *(f"{each(times):,.0f} ms" for each in (min, median, max))]


def _odds(client: _Client, pattern: str) -> list[str]:
    def answer(number: int) -> None:
        client.ask("/odds", grid="us75", pattern=pattern, cards=100 + number, my_cards=3)
        client.get(f"{client.address}/plot.png")

    def download() -> None:
        """The files are written after the answer is shown, and the next question waits for them."""
        client.get("results.nc")

    return _row(f"an exact answer for `{pattern}`, with its plot", answer, download)


def _game(client: _Client, cards: str, when: str) -> list[list[str]]:
    client.ask("/call", set=cards, pattern="line")
    return [
        _row(f"a call among 10,000 cards{when}", lambda _: client.press("draw")),
        _row(f"a claim among 10,000 cards{when}", lambda n: client.press("check", card=n + 9000)),
    ]


def _projector(game: str) -> list[str]:
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        caller, projector = (
            browser.new_page(viewport={"width": 1920, "height": 1080}) for _ in range(2)
        )
        caller.goto(game)
        projector.goto(f"{game}/board")
        for _ in range(_ROUNDS):
            caller.wait_for_selector("main:not([aria-busy])")
            projector.evaluate(_AWAIT_A_CALL)
            pressed = caller.evaluate(_DRAW)
            times.append(projector.evaluate("shown") - pressed)
    return _summary("the projector follows a call among 10,000 cards", times)


def _measure(client: _Client) -> list[list[str]]:
    client.ask("/cards", grid="us75", cards=10_000)
    cards = client.address.rpartition("/")[2] + "-1"  # the first set of that answer
    rows = [_odds(client, "line"), _odds(client, "blackout"), *_game(client, cards, "")]
    rows.append(_projector(client.address))
    page = client.post("/odds", **_LONG_JOB)
    job = client.address
    while b"s left" not in page:
        page = client.get(f"{job}?wait=1")
    rows += _game(client, cards, ", while a simulation runs")
    assert b"s left" in client.get(job), "the simulation ended too soon"
    return rows


def main() -> None:
    command = [sys.executable, "-m", "pipeline", "serve", "--no-browser", "--port=0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server,
    ):
        assert server.stdout
        try:
            rows = _measure(_Client(server.stdout.readline().strip()))
        finally:
            server.send_signal(signal.SIGINT)
    print(
        f"Wall time over {_ROUNDS} tries, from the request to the last byte of the screen; or, for "
        "the projector, from the caller's click until Chromium has painted the other window.\n"
    )
    print_table(["request", "least", "median", "most"], rows)
