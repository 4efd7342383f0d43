"""What the server refuses, and how it behaves with no script to help it."""

import os
import re
import socket
from http.client import HTTPConnection

import pytest
from served import FORMS

from pipeline.formats.prize_words import is_in_words

pytestmark = pytest.mark.slow


def test_a_foreign_host_gets_nothing(server):
    for path in ("/odds", "/static/page.js", "/nowhere"):
        reply = server.get(path, Host=f"127.0.0.1.example.test:{server.port}")
        assert (reply.status, "Set-Cookie" in reply.headers) == (403, False)
        assert reply.text == "This page answers only at 127.0.0.1 and localhost."
    assert server.post("/cards", FORMS["/cards"], Host="example.test").status == 403
    assert server.get("/odds", Host=f"localhost:{server.port}").status == 200


@pytest.mark.parametrize("path", FORMS)
def test_a_form_needs_its_token(server, path):
    _, another = server.cookie_and_token()
    for token in ("", another):
        assert server.post(path, FORMS[path] | {"_xsrf": token}).status == 403
    assert server.post(path, FORMS[path]).status == 303


def test_every_reply_has_a_policy_that_allows_no_outside_source(server):
    address, _ = server.ask("/cards", FORMS["/cards"])
    for path in ("/odds", "/nowhere", "/static/page.js", f"{address}/cards.html"):
        policy = server.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
    assert "script-src" not in policy


def test_only_an_answers_own_files_are_served(server):
    (server.folder / "secret.csv").write_text("secret")
    address, _ = server.ask("/cards", FORMS["/cards"])
    assert server.get(f"{address}/cards.csv").status == 200
    for path in (
        f"{address}/form.json",
        f"{address}/../../../../secret.csv",
        f"{address}/..%2F..%2F..%2F..%2Fsecret.csv",
        f"{address}/{server.folder}/secret.csv",
        "/static/../server.py",
        "/call/..%2F..",
        "/call/20200101-000000-000000000000",
    ):
        assert server.get(path).status == 404, path


@pytest.mark.parametrize(
    "value", ["${oc.env:HOME}", "own.txt", "../own.txt", "<script>'\"", "1,2-"]
)
def test_no_field_is_a_path_an_interpolation_or_markup(server, value):
    (server.folder / "own.txt").write_text("XXX\n...\n...")
    for path, form in FORMS.items():
        for name in form.keys() - {"set"}:
            _, reply = server.ask(path, form | {name: value})
            field = f"{name.removeprefix('row_')}-1" if name.startswith("row_") else name
            if name in ("row_prize", "row_consolation") and is_in_words(value):
                assert "XXX" not in reply.text  # it is a prize, and is printed as it was typed
            else:
                assert field in reply.complaints, (path, name)
            assert b"<script>" not in reply.body
            assert os.environ["HOME"] not in reply.text.split()
    assert server.post("/call", FORMS["/call"] | {"set": value}).status == 200
    assert (
        b'-error"' in server.upload("/pay", "rows_file", f"pattern,within,pays\n{value},9,1").body
    )


def test_an_upload_may_have_the_forms_own_headings_but_no_column_that_would_be_lost(server):
    own = "Pattern,Prize,Only by call,Or else\nblackout,500,50,100"
    body = server.upload("/night", "rows_file", own).body
    assert b'name="row_within" value="50"' in body
    assert b'name="row_consolation" value="100"' in body
    other = server.upload("/night", "rows_file", "pattern,prize,by\nblackout,500,50").text
    assert "The column 'by' has '50', which would not be used" in other


@pytest.mark.parametrize(
    ("path", "fields", "said"),
    [
        ("/cards", {"words": "Answer\tClue\n56\t7 x 8\n42\t6 x 7"}, "7 x 8 → 56"),
        ("/cards", {"words": "Mice\t4\nBirds\t2\nBees\t6"}, "Birds → 2"),
        ("/odds", {"pattern": ["line", "double_line"]}, "double line"),
    ],
)
def test_the_page_speaks_without_keys_or_paths(server, path, fields, said):
    form = FORMS[path] | fields | ({"grid": "words3"} if "words" in fields else {})
    text = server.ask(path, form)[1].text.partition("The command that repeats this")[0]
    assert said in text
    assert not re.search(r"outputs/|variant\.|`|[a-z]_[a-z]", text)


def test_too_large_an_upload_is_refused(server):
    reply = server.upload("/night", "rows_file", "a" * (2**21 + 1))
    assert "That file is larger than the limit of 2 MB." in reply.text

    # A far larger one is refused on its word, before any of it is sent.
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", "/cards", headers={"Content-Length": str(10**8)})
    assert connection.getresponse().status == 400


def test_work_past_the_limits_is_refused(server):
    assert "from 1 to 10,000." in server.post("/cards", FORMS["/cards"] | {"cards": "10001"}).text
    long_work = {"grid": "uk90", "pattern": "line", "cards": "100000"}
    assert "together they have 100,012" in server.ask("/odds", long_work | {"cards_2": 12})[1].text
    addresses = [server.post("/odds", long_work).headers["Location"] for _ in range(5)]
    assert "5 questions are waiting already" in server.post("/odds", long_work).text
    assert "Waiting for other work" in server.get(addresses[-1]).text
    for address in reversed(addresses):
        assert "Cancelled." in server.ask(address, {})[1].text


def test_a_taken_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, out, err = cli("serve", "--no-browser", f"--port={port}")
    assert (status, out) == (2, "")
    assert f"port {port} is taken" in err
    assert "--port 0" in err
