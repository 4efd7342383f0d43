"""A night on the page: all that the command plans, and books that outlast every correction."""

import asyncio
import html
import json
import re
import shutil
from pathlib import Path

import pytest
import xarray as xr
from helpers import DATA
from processes import PATIENCE, wait_until
from served import FORMS
from tornado.websocket import websocket_connect

import pipeline
from pipeline.results.summary import to_csv
from pipeline.web.grids import NUMBER_GRIDS, offer
from pipeline.web.screens.night import EDITOR
from pipeline.web.typed_patterns import in_words

pytestmark = pytest.mark.slow

TWO_GAMES = [{"name": "First", "pattern": "line", "prize": "5"}, {"name": "Last", "pattern": "x"}]
LONG_WORK = {"grid": "uk90", "pattern": "line", "cards": "100000"}


def night(rows=TWO_GAMES, **fields):
    return FORMS["/night"] | EDITOR.as_fields(rows) | fields


def folder_of(server, address):
    return server.folder / "outputs" / "page" / address[1:]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def form_on(reply):
    """What a browser would send of the screen's form."""
    form, values = reply.body.decode().split("</form>")[0], {}
    tag = "(?:input|select|textarea)"
    control = rf'(?s)<({tag})\b([^>]*?)name="(\w+)"([^>]*)>(.*?)(?=</?{tag}|$)'
    for kind, before, name, after, inside in re.findall(control, form):
        if kind == "textarea":
            value = inside
        elif kind == "select":
            value = (re.search(r'value="([^"]*)" selected', inside) or ["", ""])[1]
        elif "file" in before or (re.search("radio|checkbox", before) and "checked" not in after):
            continue
        else:
            value = (re.search(r'value="([^"]*)"', after) or ["", "on"])[1]
        values.setdefault(name, []).append(html.unescape(value))
    del values["_xsrf"]
    return values


def cards_on(reply):
    """The number and the cells of each printed card."""
    cards = re.findall(r"<b>No\. (\w+)</b>(.*?)</table>", reply.body.decode(), re.DOTALL)
    return [(number, re.findall(r"<td[^>]*>(\w*)<", cells)) for number, cells in cards]


def test_the_page_plans_every_column_and_a_season_as_the_library_does(server):
    rows = [
        {"pattern": "any line and four corners, then blackout", "prize": "4% min 12+Hamper"},
        {"pattern": "X...X/...../...../...../..X..", "free_space": "no", "price": "2"},
        {"pattern": "double bingo", "prize": "9", "calling": "cyclic", "variant": "speed30"},
        {"pattern": "coverall", "prize": "80/40", "within": "55/60", "consolation": "6"}
        | {"cards_each": "3", "rises": "1", "adds": "10%"},
    ]
    counts = "Date;Players;Takings\n2 Oct;2;20,50\n9 Oct;4;41"
    uploaded = server.upload("/night", "head_counts_file", counts)
    fields = {"grid": "us75", "nights": "3", "start": "19h", "pause": "1:30", "players": ""}
    address, reply = server.ask(
        "/night", night(rows, head_counts=form_on(uploaded)["head_counts"], **fields)
    )
    assert reply.complaints == {}

    rows[1]["pattern"] = "X...X\n.....\n.....\n.....\n..X.."
    Path("counts.csv").write_text(counts)
    expected = pipeline.night(rows, attendance="counts.csv", nights=3, seconds=9, pause=90)
    found = xr.load_dataset(folder_of(server, address) / "run/results.nc", engine="netcdf4")
    for name in ("mean_minutes", "mean_takings", "season_profit", "mean_drops", "game_shapes"):
        xr.testing.assert_equal(
            found[name].reset_coords(drop=True), expected[name].reset_coords(drop=True)
        )
    assert "From 19:00" in reply.text
    assert 'alt="The cash through the season' in reply.body.decode()
    assert server.get(f"{address}/plot.png").body.startswith(b"\x89PNG")


def test_a_correction_keeps_the_books_and_one_that_fails_changes_nothing(server):
    address, reply = server.ask("/night", night(books="2", title="Frday", date="2027-01-08"))
    folder, form = folder_of(server, address), form_on(reply)
    assert f'href="/call?night={folder.name}"' in reply.body.decode()
    printed = cards_on(server.get(f"{address}/run/books.html"))

    again, reply = server.ask("/night", form | {"title": "Friday", "books": "3"})
    books = cards_on(server.get(f"{address}/run/books.html"))
    assert (again, books[:4], len(books)) == (address, printed, 6)
    assert json.loads((folder / "answer.json").read_bytes())["title"] == "Friday, 8 Jan 2027"
    assert 'name="which" value="3"' in reply.body.decode()

    before, form = contents(folder), form_on(reply)
    for change, field, said in [
        ({"books": "1"}, "books", "This night has 3 books, which may be in use."),
        ({"cards_each": "2"}, "books", "This would change cards of the books"),
        (EDITOR.as_fields(TWO_GAMES[::-1]), "rows", "would become game 2 and get other cards."),
    ]:
        _, reply = server.ask("/night", form | change)
        assert said in reply.complaints[field]
        assert "data-was-stale" in reply.body.decode()
        assert form_on(reply).items() >= {k: [v] for k, v in change.items() if k == "books"}.items()
        assert contents(folder) == before

    assert form_on(server.ask("/night", form | {"books": ""})[1])["books"] == ["3"]
    other, _ = server.ask("/night", form | {"as_new": "yes"})
    assert cards_on(server.get(f"{other}/run/books.html"))[0] != printed[0]


def test_a_correction_reaches_the_projector_and_spares_what_has_been_called(server):
    rows = [{"pattern": "line+blackout", "prize": "5+9"}, {"pattern": "line", "prize": "7"}]
    address, reply = server.ask("/night", night(rows, books="1", date="2027-01-08"))
    folder, form = folder_of(server, address), form_on(reply)
    game, _ = server.ask("/call", {"set": folder.name, "sold": "1"})
    cards = cards_on(server.get(f"{address}/run/books.html"))
    for (_, card), then in zip(cards, ("stage 2", "game 0"), strict=True):
        for do in (*(f"tap {ball}" for ball in card[2::-1]), "accept 1", then):
            assert server.press(game, do).complaints == {}
        server.press(game, "game 1")
    before, winners = contents(folder), server.get(f"{game}/winners.csv").body

    first, last = rows
    for changed, said in [
        ([first], "Game 2 has been called, and after this change its winner would be lost."),
        ([first, last | {"pattern": "x"}], "the win of card 1 would not stand."),
        ([{"pattern": "line", "prize": "5"}, last], "it would have no stage 2."),
        ([first | {"calling": "cyclic"}, last], "is out of turn"),
    ]:
        assert said in server.ask("/night", form | EDITOR.as_fields(changed))[1].complaints["rows"]
        assert (contents(folder), server.get(f"{game}/winners.csv").body) == (before, winners)

    next_week = server.ask("/night", form | {"date": "2027-01-15"})[1]
    assert next_week.complaints["date"].startswith("This night has winners.")

    async def heard_around_a_correction():
        socket = await websocket_connect(f"ws://127.0.0.1:{server.port}{game}/changes")
        old = await socket.read_message()
        server.ask("/night", form | {"row_prize": ["5+9", "8"]})
        new = await asyncio.wait_for(socket.read_message(), PATIENCE)
        socket.close()
        return old, new

    old, new = asyncio.run(heard_around_a_correction())
    board = server.get(f"{game}/board")
    assert (old != new, new in board.body.decode(), "Prize 8" in board.text) == (True, True, True)

    # Once the night is started afresh, the calls of a rehearsal no longer bind it.
    server.ask("/call", {"set": folder.name, "sold": "1"})
    rehearsal = folder_of(server, game).with_name("20200101-000000-000000000000")
    folder_of(server, game).rename(rehearsal)  # since two in one second are in no order
    assert server.ask("/night", form | {"row_calling": ["", "cyclic"]})[1].complaints == {}
    assert "these calls no longer fit it" in server.get(f"/call/{rehearsal.name}").text


def test_a_cancelled_correction_leaves_the_night_as_it_was(server):
    address, reply = server.ask("/night", night())
    assert f'href="{address}"' in server.get("/night").body.decode()  # though it has no books
    before = contents(folder_of(server, address))
    slow = {"grid": "uk90", "players": "2000", "cards_each": "6"}
    slow |= EDITOR.as_fields([{"pattern": "line"}] * 20)
    server.post("/night", form_on(reply) | slow)
    programme = folder_of(server, address) / "programme.json"
    wait_until(lambda: programme.read_bytes() != before[programme])  # so the work has begun
    _, reply = server.ask(address, {})
    assert ("Cancelled." in reply.text, form_on(reply)["players"]) == (True, ["2000"])
    assert contents(folder_of(server, address)) == before


def test_a_book_or_a_card_is_printed_again_by_itself(server):
    address, _ = server.ask("/night", night(books="3", cards_each="2"))
    whole = cards_on(server.get(f"{address}/run/books.html"))
    book = server.get(f"{address}/again?which=2")
    assert cards_on(book) == whole[4:8]
    assert ("Book 2" in book.text, "Caller" in book.text, "The end" in book.text) == (
        True,
        False,
        False,
    )
    assert cards_on(server.get(f"{address}/again?which=5&game=2")) == [whole[10]]
    assert "There is no book '4'" in server.get(f"{address}/again?which=4").text

    address, _ = server.ask("/cards", FORMS["/cards"])
    card = server.get(f"{address}/again?which=2")
    assert cards_on(card) == cards_on(server.get(f"{address}/cards.html"))[1:]
    assert "Caller" not in card.text


def test_a_halls_own_cards_make_a_set_and_the_books_of_a_night(server):
    cards = pipeline.deal(4, variant="speed30").values.reshape(4, -1).tolist()
    own = [(f"A{7 + at}", [*map(str, card)]) for at, card in enumerate(cards)]
    file = "\n".join(["id;a;b;c;d;e;f;g;h;i", *(";".join([id_, *cells]) for id_, cells in own)])
    for path, fields, paper in [
        ("/cards", FORMS["/cards"], "cards.html"),
        ("/night", night(TWO_GAMES[:1], books="4", players="4"), "run/books.html"),
    ]:
        form = form_on(server.upload(path, "cards_file", file, grid="us75"))
        assert form["grid"] == ["speed30"]  # which the file shows
        kept = {name: form[name] for name in ("grid", "own_cards")}
        address, _ = server.ask(path, fields | kept)
        assert cards_on(server.get(f"{address}/{paper}")) == own
    _, reply = server.ask(path, fields | kept | {"books": "5"})
    assert reply.complaints == {"books": "So many books need 5 cards, and there are 4."}
    bad = server.upload(
        "/cards", "cards_file", file.replace(f"A9;{cards[2][0]}", "A9;31"), grid="speed30"
    )
    assert "Card 3 (line 4, id 'A9') has 31" in bad.complaints["cards_file"]


def test_an_upload_may_have_every_word_that_the_screen_shows(server):
    labels = ",".join(EDITOR.columns.values())
    rows = [
        "Tea,A break,,,,15,as usual",
        '1,"Line, then full house",5,,,,90-ball,odd-or-even,no,6,2',
    ]
    form = form_on(server.upload("/night", "rows_file", "\n".join([labels, *rows])))
    cells = [
        form[f"row_{name}"] for name in ("pattern", "variant", "calling", "cards_each", "price")
    ]
    assert cells == [["", "line+blackout"], ["", "uk90"], ["", "odd_even"], ["", "6"], ["", "2"]]
    for grid in NUMBER_GRIDS:
        offered = offer(grid).patterns
        assert [in_words(each.label).label for each in offered.values()] == list(offered)


def test_a_halls_words_are_never_a_file(server, request):
    for name in ("own.txt", "double_hardway"):
        (server.folder / name).write_text("XXX\n...\n...")
    request.addfinalizer((server.folder / "double_hardway").unlink)
    for words in ("line+own.txt", "x or own.txt", "two own.txt", "two hardways"):
        assert list(server.ask("/night", night([{"pattern": words}]))[1].complaints) == [
            "pattern-1"
        ]
        assert list(server.ask("/odds", FORMS["/odds"] | {"worded": words})[1].complaints) == [
            "worded"
        ]
    fields = {"grid": "us75", "pattern": [], "cards": "9", "worded": "Any line and 4 corners"}
    expected = pipeline.sweep(pattern="line and four corners", cards=9, games=0)
    assert server.get(f"{server.ask('/odds', fields)[0]}/summary.csv").body == to_csv(expected)


@pytest.mark.parametrize("path", ["/night", "/pay"])
def test_an_example_fits_each_kind_of_card(server, path):
    example = form = form_on(server.get(path))
    for grid in ("uk90", "uk80", "speed30"):
        form = form_on(server.post(path, form | {"grid": grid, "edit": "grid"}))
        assert {*"+".join(form["row_pattern"]).split("+")} <= {"", *offer(grid).patterns}
    assert server.ask(path, form)[1].complaints == {}
    back = form_on(server.post(path, form | {"grid": "us75", "edit": "grid"}))
    assert back["row_within"] == example["row_within"]
    own = form_on(server.post(path, example | {"row_within": "9", "grid": "uk80", "edit": "grid"}))
    assert own["row_within"][0] == "9"


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"words": "\tAnswer\r\n7 x 8\t56\r\n6 x 7\t42"}, "read: 7 x 8 → 56 6 x 7 → 42"),
        ({"words": "Title\tArtist\nHelp\tBand A\nRain\tBand B"}, "Band A → Help"),
        ({"words": "Lima, Peru\nRome, Italy", "show": "2", "edit": "show"}, "Lima → Peru"),
        (
            {"words": "7 x 8 = 56\n6 x 7 = 42", "show": "1", "say": "1", "edit": "show"},
            "56 → 7 x 8",
        ),
    ],
)
def test_the_cards_column_keeps_its_questions_and_goes_with_its_list(server, fields, said):
    reply = server.post("/cards", FORMS["/cards"] | {"grid": "words3", "edit": "words"} | fields)
    assert said in reply.text
    form = form_on(reply) | {"edit": "words"}
    assert said in server.post("/cards", form | {"words": form["words"][0] + "\n"}).text
    assert "2 + 2 → 4" in server.post("/cards", form | {"words": "2 + 2 = 4\n3 + 3 = 6"}).text
    assert "→" not in server.post("/cards", form | {"words": "Lee, Ann\nFox, Bo"}).text


def test_a_form_that_is_sent_twice_is_one_question_and_a_new_one_replaces_it(server):
    form = form_on(server.get("/cards"))
    assert server.ask("/cards", form)[0] == server.ask("/cards", form)[0]
    first = server.post("/odds", LONG_WORK).headers["Location"]
    _, reply = server.ask("/odds", form_on(server.get(first)) | FORMS["/odds"])
    assert "calculated exactly" in reply.text
    assert "A later question took the place of this one." in server.get(first).text


def test_a_released_night_is_printed_again_and_gets_more_books(server):
    (stored,) = (DATA / "third_release_page" / "night").iterdir()
    shutil.copytree(stored, folder_of(server, address := f"/night/{stored.name}"))
    printed = cards_on(server.get(f"{address}/run/books.html"))
    assert cards_on(server.get(f"{address}/again?which=2")) == printed[2:]
    server.ask("/night", form_on(server.get(address)) | {"books": "3"})
    assert cards_on(server.get(f"{address}/run/books.html"))[:-2] == printed


def test_a_stored_file_of_a_whole_night_is_taken_in(server):
    saved = (DATA / "page_night.json").read_text("utf-8")
    form = form_on(server.upload("/night", "rows_file", saved, "night (1).json"))
    assert "there is a loss of 4." in server.ask("/night", form)[1].text  # 5 × 2, less 10 and 4


def test_an_answer_does_not_advise_a_key_that_the_page_lacks(server):
    shown = server.ask("/odds", {"grid": "speed30", "pattern": "line", "cards": 100_000})[1].text
    assert "or more to cover 99 games in 100; more were not counted." in shown
    assert "max_winners" not in shown
