"""What the server does with each press of the caller's, whatever window it comes from."""

import asyncio
import csv
import json
import re
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest
from served import FORMS, store_night
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

import pipeline

pytestmark = pytest.mark.slow

SAMPLE = {"set": "sample", "pattern": "four_corners"}
MOVED_ON = "The game had moved on, so nothing was changed."


@pytest.fixture(scope="module")
def card():
    """The first of the sample."""
    return pipeline.deal(30, seed=0).sel(card_id="1").values


def start_night(server, games, sold, **keys):
    name = f"20260101-000000-{secrets.token_hex(6)}"
    place = store_night(server.folder, games, name=name, **keys)
    return server.ask("/call", {"set": name, "sold": sold})[0], place


def card_of(place, game, number):
    return (place / "run" / f"game_{game}.csv").read_text().splitlines()[number].split(",")[1:]


def call(server, game, balls):
    for ball in balls:
        screen = server.press(game, f"tap {ball}")
        assert screen.complaints == {}
    return screen


def seen(server, game):
    return re.search(r'name="seen" value="(\w+)"', server.get(game).body.decode())[1]


def calls_on(screen):
    return re.findall(r'<li dir="auto">[BINGO]?(\d+)', screen.body.decode())


def sheet(server, game):
    return list(
        csv.DictReader(server.get(f"{game}/winners.csv").body.decode("utf-8-sig").splitlines())
    )


def test_a_press_that_is_sent_many_times_at_once_counts_once(server, card):
    def many(path, fields):
        with ThreadPoolExecutor(4) as pool:
            replies = pool.map(lambda _: server.post(path, fields), range(4))
        return [reply.headers["Location"] for reply in replies if reply.status == 303]

    (game,) = set(many("/call", SAMPLE | {"press": "once"}))
    assert server.ask("/call", SAMPLE | {"press": "once", "sold": "1"})[0] != game
    call(server, game, card[::4, ::4].flat)
    for do in ("draw", "undo", "accept 1", "retract 0", "stage x", "game 1"):
        assert len(many(game, {"do": do, "seen": seen(server, game)})) == 1, do


def test_a_stale_window_changes_nothing_even_if_it_shows_as_many_calls(server):
    game, _ = server.ask("/call", FORMS["/call"])
    server.press(game, "tap 9")
    stale = seen(server, game)
    server.press(game, "undo")
    server.press(game, "tap 10")
    for do in ("undo", "draw", "tap 11", "game 1"):
        screen = server.post(game, {"do": do, "seen": stale})
        assert MOVED_ON in screen.text
        assert calls_on(screen) == ["10"]
    assert "10 was already called, on call 1." in server.press(game, "type", typed="B10").text


def test_a_change_of_pattern_keeps_the_winner_and_changing_back_keeps_the_lateness(server, card):
    game, _ = server.ask("/call", SAMPLE)
    call(server, game, [*card[0], card[4, 0], card[4, 4], card[1, 1]])
    late = "could have claimed 1 call ago."
    assert late in server.press(game, "check", card="No. 1").text
    server.press(game, "accept 1")
    assert "accepted already" in server.press(game, "accept 1").text
    assert "Card 1: four corners on call 7" in server.press(game, "stage line").text
    assert "Good claim. Card 1 completed" in server.press(game, "check", card=1).text
    server.press(game, "undo")
    server.press(game, "draw")
    assert late in server.press(game, "check", card=1).text
    server.press(game, "stage", stage="1")
    assert late in server.press(game, "check", card=1).text

    server.press(game, "stage x")
    server.press(game, "game 1")
    assert "the pattern (four corners)" in server.press(game, "check", card=1).text
    assert "Card 1 does not have the pattern." in server.press(game, "accept 1").text


def test_one_earlier_ball_is_corrected_unless_a_winner_needs_it(server, card):
    game, _ = server.ask("/call", SAMPLE)
    a, b, c, d = map(str, card[::4, ::4].flat)
    call(server, game, [31, a, 32, c, d])
    assert calls_on(server.press(game, "correct", wrong="N32", right=b)) == ["31", a, b, c, d]
    assert "already called" in server.press(game, "correct", wrong=31, right=d).text
    server.press(game, "accept 1")
    for screen in (server.press(game, "undo"), server.press(game, "correct", wrong=a, right=33)):
        assert "The accepted claim of card 1 needs that ball." in screen.text
        assert calls_on(screen) == ["31", a, b, c, d]
    assert calls_on(server.press(game, "correct", wrong=31)) == [a, b, c, d]
    assert [row["call"] for row in sheet(server, game)] == ["4"]
    server.press(game, "retract 0")
    assert calls_on(server.press(game, "undo")) == [a, b, c]


def test_each_game_keeps_its_own_grid_calling_and_pattern(server, tmp_path):
    (tmp_path / "posts.txt").write_text("X...X\nX...X\n.....\n.....\n.....")
    games = [
        {"pattern": str(tmp_path / "posts.txt"), "prize": "Hamper", "calling": "wild_digit"},
        {"pattern": "line", "prize": "5", "calling": "cyclic"},
        {"pattern": "line", "prize": "5", "variant": "uk90", "cards_each": "3"},
    ]
    game, place = start_night(server, games, "2", books=2)
    first, *others = (card_of(place, 1, 2)[cell] for cell in (0, 4, 5, 9))
    board = call(server, game, [first]).body.decode()
    wild = re.findall(r'id="ball-(\d+)"[^>]* wild', board)
    assert wild == [str(n) for n in range(1, 76) if str(n)[-1] == first[-1] and str(n) != first]
    assert "is wild" in server.press(game, "type", typed=wild[0]).text
    for ball in set(others) - set(wild):
        server.press(game, f"tap {ball}")
    assert "wins Hamper" in server.press(game, "accept 2").text
    assert "this prize has been won" in server.press(game, "draw").text.lower()
    assert [(row["pattern"], row["payout"]) for row in sheet(server, game)] == [("posts", "")]

    server.press(game, "game 1")
    drawn = calls_on([server.press(game, "draw") for _ in range(6)][-1])
    assert [(int(ball) - 1) // 15 for ball in drawn] == [0, 1, 2, 3, 4, 0]
    assert "out of turn" in server.press(game, "type", typed=75 - ("75" in drawn)).text

    assert "Line any row Prize 5" in server.press(game, "game 2").text
    assert "Ticket 3 was not sold" in server.press(game, "check", card=3).text
    assert "No. 4, book 2." in server.press(game, "check", card=4).text
    assert "cannot be done" in server.press(game, "game 3").text


def test_a_set_keeps_a_pattern_that_the_page_does_not_offer(server):
    folder = server.folder / "outputs/page/cards/20260101-000000-00000000000b"
    cards = pipeline.deal(2, pattern="line and four corners, then blackout", output=folder).values
    (folder / "answer.json").write_text(json.dumps({"title": "Own"}))
    offered = server.get(f"/call?set={folder.name}-1").body.decode()
    pattern = re.findall(r'<option value="([^"]*)" selected', offered)[1]
    game, _ = server.ask("/call", {"set": f"{folder.name}-1", "pattern": pattern})
    assert "Stage 1 of 2" in call(server, game, cards[0, 0]).text
    assert "No win." in server.press(game, "check", card=1).text
    call(server, game, cards[0, 4, ::4])
    assert "Good claim." in server.press(game, "check", card=1).text


def test_a_latecomer_and_a_corrected_plan_reach_a_night_that_has_begun(server):
    games = [{"name": "Pot", "pattern": "four_corners", "prize": "50%"}] * 2
    game, place = start_night(server, games, "1-2", books=3, price=10)
    assert server.get(f"/call?night={place.name}").headers["Location"] == game
    assert "which books" in server.post("/call", {"set": place.name}).complaints["sold"]
    code = re.search(r"Set \w+", server.get(game).text)[0]
    call(server, game, [card_of(place, 1, 1)[cell] for cell in (0, 4, 20, 24)])
    server.press(game, "accept 1")
    assert "has won a prize" in server.press(game, "unsell", sold=1).complaints["sold"]
    assert "no book '5'" in server.press(game, "sell", sold=5).complaints["sold"]

    games = [games[0] | {"name": "Half", "prize": "40%"}, games[1]]
    store_night(server.folder, games, "Renamed", place.name, books=5, price=10)
    screen = server.press(game, "sell", sold="5").text
    for words in ("Renamed", "Game 1 of 2: Half", code, "3 of 5: 1-2, 5"):
        assert words in screen
    assert [row["payout"] for row in sheet(server, game)] == ["8.0"]  # of the two books sold then
    assert "Prize 15, which is 50% of the takings" in server.press(game, "game 1").text
    assert "No win" in server.press(game, "check", card=5).text
    assert "Card 5 was not sold" in server.press(game, "unsell", sold="5").text


def test_a_released_game_keeps_its_change_of_pattern_and_its_sales(server, card):
    folder = server.folder / "outputs/page/call/20260101-000000-00000000000a"
    pipeline.deal(30, seed=0, output=folder)
    keys = {"variant": "us75", "deck": str(folder / "cards.csv"), "pattern": "line", "sold": "1-3"}
    called = [*card[0].tolist(), int(card[1, 1])]
    saved = {"title": "Old", "grid": "us75", "keys": keys, "called": called}
    (folder / "game.json").write_text(json.dumps(saved | {"first_pattern": "x", "changed_at": 6}))
    game = f"/call/{folder.name}"
    assert (
        "Good claim. Card 1 completed the pattern (line)"
        in server.press(game, "check", card=1).text
    )
    assert "Card 4 was not sold" in server.press(game, "check", card=4).text
    server.press(game, "game 1")
    assert "does not have the pattern (x)" in server.press(game, "check", card=1).text


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("number,name\n7,lucky <b>\n8,gate", "Call 1 7 lucky <b>"),
        ("Name;Number\nlucky;07\ngate;8", "Call 1 7 lucky"),
        ("lucky\ngate", "should have two columns"),
        ("7,lucky\n8,\n9,line", "has nothing in that column"),
    ],
)
def test_the_balls_are_named_from_a_file(server, content, said):
    game, _ = server.ask("/call", {"set": "uk90", "pattern": "line"})
    server.press(game, "tap 7")
    reply = server.upload(game, "names", content, do="name", seen=seen(server, game))
    assert said in (server.get(f"{game}/board") if reply.status == 303 else reply).text


def test_only_the_pages_own_windows_may_follow_a_game(server):
    game, _ = server.ask("/call", SAMPLE)

    async def hear(**headers):
        address = f"ws://127.0.0.1:{server.port}{game}/changes"
        socket = await websocket_connect(HTTPRequest(address, headers=headers))
        message = await socket.read_message()
        socket.close()
        return message

    version = asyncio.run(hear(Origin=server.address.rstrip("/")))
    assert f'data-version="{version}"' in server.get(game).body.decode()
    for headers in (
        {"Origin": "http://a.example"},
        {"Origin": "http://a.example", "Host": "a.example"},
    ):
        with pytest.raises(HTTPClientError, match="403"):
            asyncio.run(hear(**headers))


def test_every_game_stays_in_the_list(server):
    addresses = [server.ask("/call", {"set": "speed30", "pattern": "x"})[0] for _ in range(11)]
    listed = server.get("/call").body.decode()
    assert [address for address in addresses if address not in listed] == []
