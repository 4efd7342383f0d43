"""The page as a real process, and a client for it that is no browser."""

import html
import json
import re
import signal
import subprocess
import sys
from functools import cached_property
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from processes import PATIENCE

import pipeline

# A small form for each screen, which is right as it stands.
FORMS = {
    "/odds": {"grid": "words3", "pattern": "line", "cards": "5", "words": "9"}
    | dict.fromkeys(["cards_2", "cards_3", "my_cards", "within"], ""),
    "/pay": {"grid": "speed30", "price": "1", "rule": "all", "pattern": "line", "cards": "2"}
    | {"row_pattern": "x", "row_within": "end", "row_pays": "5"},
    "/night": {"grid": "speed30", "players": "5", "cards_each": "1", "seconds": "9", "pause": "0"}
    | dict.fromkeys(["price", "costs", "start", "books", "row_prize", "row_within"], "")
    | {"row_consolation": "", "row_minutes": "", "row_pattern": "line"},
    "/cards": {"grid": "us75", "cards": "2", "per_page": ""},
    "/call": {"set": "sample", "pattern": "line", "sold": "1"},
}


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes

    @property
    def text(self):
        """What a reader sees, on one line."""
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.body.decode())).split())

    @property
    def complaints(self):
        """The text of each error, by the id of its field, and that of any notes, as "note"."""
        found = re.findall(
            r'<p class="(?:error" id="([\w-]*)-error|note)"[^>]*>(.*?)</p>', self.body.decode()
        )
        return {field or "note": html.unescape(text) for field, text in found}


class Server:
    """`serve`, on a free port of loopback, working in a folder."""

    def __init__(self, folder, command=(sys.executable, "-m", "pipeline"), port=0):
        self.folder, self._log = folder, folder / "serve.err"
        with self._log.open("w") as stderr:
            self._process = subprocess.Popen(
                [*command, "serve", "--no-browser", f"--port={port}"],
                cwd=folder,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
            )
        self.address = self._process.stdout.readline().strip()
        assert self.address, self._log.read_text()
        self.port = urlsplit(self.address).port

    def request(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        reply = connection.getresponse()
        return Reply(reply.status, dict(reply.getheaders()), reply.read())

    def get(self, path, **headers):
        return self.request("GET", path, **headers)

    def cookie_and_token(self):
        reply = self.get("/call")
        token = re.search(r'name="_xsrf" value="([^"]*)"', reply.body.decode())[1]
        return reply.headers["Set-Cookie"].partition(";")[0], token

    @cached_property
    def _visitor(self):
        return self.cookie_and_token()

    def post(self, path, fields, **headers):
        """Send a form as the page would."""
        cookie, token = self._visitor
        body = urlencode({"_xsrf": token, **fields}, doseq=True)
        headers = {"Cookie": cookie, "Content_Type": "application/x-www-form-urlencoded", **headers}
        return self.request("POST", path, body, **headers)

    def upload(self, path, field, text, name="a.csv", **others):
        """Each character of the text is sent as one byte."""
        cookie, token = self._visitor
        values = {"_xsrf": token, **others}
        parts = [f'name="{key}"\r\n\r\n{value}' for key, value in values.items()]
        parts.append(f'name="{field}"; filename="{name}"\r\n\r\n{text}')
        body = "".join(f"--x\r\nContent-Disposition: form-data; {part}\r\n" for part in parts)
        kind = "multipart/form-data; boundary=x"
        return self.request("POST", path, f"{body}--x--", Cookie=cookie, Content_Type=kind)

    def ask(self, path, fields):
        """Send a form, and wait for its answer or its errors. Returns their address too."""
        reply = self.post(path, fields)
        if reply.status == 303:
            path = reply.headers["Location"]
            while b"data-wait" in (reply := self.get(f"{path}?wait=1")).body:
                pass
        return path, reply

    def press(self, game, do, **fields):
        """Press a button of the caller's screen as it stands. Returns the screen that follows."""
        seen = re.search(r'name="seen" value="(\w+)"', self.get(game).body.decode())[1]
        return self.ask(game, {"do": do, "seen": seen, **fields})[1]

    def stop(self, number=signal.SIGINT):
        self._process.send_signal(number)
        try:
            status = self._process.wait(PATIENCE)
        finally:
            self._process.kill()
            self._process.stdout.close()
        assert "Traceback" not in self._log.read_text(), self._log.read_text()
        return status


def store_night(folder, games, title="A night", name="20260101-000000-000000000000", **keys):
    """Plan a night with books, or correct it, where a server in this folder keeps its nights."""
    place = folder / "outputs" / "page" / "night" / name
    quick = {"games": 20, "kernel": "numpy", "report": False, "checkpoints": None, "seed": 1}
    pipeline.night(games, output=place / "run", **quick | keys)
    (place / "answer.json").write_text(json.dumps({"title": title}))
    return place
