"""Two browsers that print page.html to page.pdf, and give the title that its script has set."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from contextlib import closing, contextmanager
from pathlib import Path

from processes import PATIENCE, wait_until
from tornado.websocket import websocket_connect

CHROMIUM, FIREFOX = shutil.which("chromium"), shutil.which("firefox-esr")
_CENTIMETRES = {"A4": {"width": 21, "height": 29.7}, "Letter": {"width": 21.59, "height": 27.94}}
_WIDTH, _HEIGHT = 1400, 900


def _page_on(paper, page):
    file = Path("page.html").resolve()
    file.write_text(page.replace("@page {", f"@page {{ size: {paper};"), encoding="utf-8")
    return file.as_uri()


def chromium(page, paper):
    options = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    options += " --disable-component-update --disable-sync --headless --user-data-dir=profile"
    options += f" --window-size={_WIDTH},{_HEIGHT} --dump-dom --print-to-pdf=page.pdf"
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *options.split(), *as_root, _page_on(paper, page)]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE).stdout
    return re.search("<title>(.*)</title>", dom.decode())[1]


@contextmanager
def firefox(profile):
    """Playwright cannot print from Firefox, so this speaks WebDriver BiDi to it, on loopback."""
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    options = ["--headless", "--no-remote", "--remote-debugging-port=0", f"--profile={profile}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(
            [FIREFOX, *options], env=os.environ | {"HOME": profile}, **quiet
        ) as process,
        closing(asyncio.new_event_loop()) as loop,
    ):
        try:
            address = profile / "WebDriverBiDiServer.json"
            wait_until(lambda: address.exists() and address.read_text().endswith("}"))
            yield _printer(loop, json.loads(address.read_text())["ws_port"])
        finally:
            process.terminate()


def _printer(loop, port):
    socket = None

    async def exchange(method, params):
        nonlocal socket
        socket = socket or await websocket_connect(f"ws://127.0.0.1:{port}/session")
        await socket.write_message(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(await socket.read_message())

    def ask(method, **params):
        reply = loop.run_until_complete(asyncio.wait_for(exchange(method, params), PATIENCE))
        assert reply["type"] == "success", reply
        return reply["result"]

    ask("session.new", capabilities={})
    tab = {"context": ask("browsingContext.create", type="tab")["context"]}
    ask("browsingContext.setViewport", viewport={"width": _WIDTH, "height": _HEIGHT}, **tab)

    def print_page(page, paper):
        ask("browsingContext.navigate", url=_page_on(paper, page), wait="complete", **tab)
        pdf = ask("browsingContext.print", page=_CENTIMETRES[paper], **tab)["data"]
        Path("page.pdf").write_bytes(b64decode(pdf))
        title = ask("script.evaluate", expression="document.title", target=tab, awaitPromise=False)
        return title["result"]["value"]

    return print_page


def printed_pages():
    """The text of each page of page.pdf."""
    command = ["pdftotext", "-layout", "page.pdf", "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode().split("\f")[:-1]
