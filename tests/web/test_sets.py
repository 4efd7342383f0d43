"""The cards that the page deals are new each time, keep their secrets and carry their rules."""

import csv
import html
import json
import re
import shlex
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from served import FORMS

pytestmark = pytest.mark.slow

STORED = Path(__file__).parents[1] / "data" / "third_release_page"
BOOKS = {"books": "2", "row_pattern": ["line", "blackout"], "row_prize": ["5", "9"]}
NO_FREE_CENTRE = {"grid": "us75", "numbered_centre": "on"}
CALLERS_SHEET = '<section class="caller">'


class Dealt:
    """An answer that has cards."""

    def __init__(self, server, path, fields):
        self.address, self.screen = server.ask(path, FORMS[path] | fields)
        self.folder = server.folder / "outputs" / "page" / self.address[1:]
        self.files = "run/" if path == "/night" else ""
        self.sets = json.loads((self.folder / self.files / "deal.json").read_bytes())["sets"]
        self.to_call = {"set": self.folder.name + "-1" * (path == "/cards"), "sold": "1-2"}
        self.page = "books.html" if path == "/night" else "cards.html"

    def cards(self, folder=None):
        """The numbers of each card of each set, row by row."""
        files = [(folder or self.folder / self.files) / each["file"] for each in self.sets]
        tables = [list(csv.reader(file.read_text("utf-8-sig").splitlines())) for file in files]
        return [[tuple(row[1:]) for row in table[1:]] for table in tables]


@pytest.fixture(scope="module", params=["/night", "/cards"])
def twice(request, server):
    fields = NO_FREE_CENTRE | (BOOKS if request.param == "/night" else {})
    return [Dealt(server, request.param, fields) for _ in range(2)]


def command_on(screen):
    return shlex.split(html.unescape(re.search("<code>(.*?)</code>", screen.body.decode())[1]))[3:]


def numbers_in(text):
    return f" {' '.join(re.findall(r'[0-9]+', re.sub('<[^>]*>', ' ', text)))} "


def test_the_same_form_gives_other_cards_from_a_long_seed(twice):
    first, second = ({card for cards in each.cards() for card in cards} for each in twice)
    assert len(first) == len(second) == 2 * len(twice[0].sets)
    assert not first & second
    first, second = (each.sets[0] for each in twice)
    assert first["calls"] != second["calls"]
    assert first["seed"] != second["seed"]
    assert min(first["seed"], second["seed"]) > 2**32  # which fails once in 10**9 runs


def test_players_see_neither_the_seed_nor_the_calls(server, twice):
    dealt = twice[0]
    paper = server.get(f"{dealt.address}/{dealt.files}{dealt.page}").body.decode()
    for_players, for_the_caller = paper.split(CALLERS_SHEET, 1)
    shown = {"the answer": dealt.screen.body.decode(), "the cards": for_players}
    for link in re.findall(rf'href="({dealt.address}/[^"]+)"', shown["the answer"]):
        if not link.endswith((dealt.page, ".nc")):
            shown[link] = server.get(link).body.decode()
    expected = {"report.html", "summary.csv"} if dealt.files else {"cards.csv"}
    assert expected <= {Path(link).name for link in shown}
    shown["the choice"] = server.get(f"/call?set={dealt.to_call['set']}").body.decode()
    game, _ = server.ask("/call", dealt.to_call | {"pattern": "line"})
    for path in (game, f"{game}/board", f"{game}/winners"):
        shown[path] = server.get(path).body.decode()

    for record in dealt.sets:
        first_calls = f" {' '.join(record['calls'][:8])} "
        assert first_calls in numbers_in(for_the_caller)  # so the search would find them
        for where, text in shown.items():
            assert str(record["seed"]) not in text.replace(",", ""), where
            assert first_calls not in numbers_in(text), where


def test_the_command_repeats_the_same_cards_and_calls(server, twice, cli, tmp_path):
    dealt = twice[0]
    place, cards = dealt.folder / dealt.files, dealt.cards()
    paper = (place / dealt.page).read_text("utf-8").partition(CALLERS_SHEET)[0]
    if dealt.files:  # its command writes to the same folder
        (place / dealt.page).unlink()
    with chdir(server.folder):
        output = [] if dealt.files else [f"output={tmp_path}"]  # a night's names its own
        assert cli(*command_on(dealt.screen), *output)[0] == 0
    place = tmp_path if output else place
    assert dealt.cards(place) == cards
    assert json.loads((place / "deal.json").read_bytes())["sets"] == dealt.sets
    assert (place / dealt.page).read_text("utf-8").partition(CALLERS_SHEET)[0] == paper


def test_a_game_is_judged_by_the_rules_of_its_set(server, twice):
    dealt = twice[0]
    patterns = BOOKS["row_pattern"] if dealt.files else ["line"]
    game, _ = server.ask("/call", dealt.to_call | {"pattern": "line"})
    for number, ((card, _), pattern) in enumerate(zip(dealt.cards(), patterns, strict=True)):
        server.press(game, f"game {number}")
        others = [*card[10:12], *card[13:15]] + [*card[:10], *card[15:]] * (pattern == "blackout")
        for ball in others:
            server.press(game, f"tap {ball}")
        assert "No win." in server.press(game, "check", card=1).text
        server.press(game, f"tap {card[12]}")
        assert "Good claim." in server.press(game, "check", card=1).text


@pytest.fixture
def released(server):
    """The page, with nothing in its folder but what the third release wrote."""
    folder, aside = server.folder / "outputs" / "page", server.folder / "aside"
    folder.mkdir(parents=True, exist_ok=True)
    folder.rename(aside)
    shutil.copytree(STORED, folder)
    yield server
    shutil.rmtree(folder)
    aside.rename(folder)


def test_all_that_a_release_stored_is_listed_and_opens_whole(released):
    odds, cards, night, game = (
        f"/{kind}/{next((STORED / kind).iterdir()).name}"
        for kind in ("odds", "cards", "night", "call")
    )
    for address in (cards, night, game):
        assert f'href="{address}"' in released.get(address.rpartition("/")[0]).body.decode()

    for address in (odds, cards, night):
        folder, screen = STORED / address[1:], released.get(address)
        answer = json.loads((folder / "answer.json").read_bytes())
        texts = [answer["command"], *(text for _, text, *_ in answer["findings"])]
        texts += [
            cell for table in answer["figures"] for each in table[1].values() for cell in each
        ]
        assert [text for text in texts if " ".join(text.split()) not in screen.text] == []
        for file in [*answer["downloads"], *answer["to_print"], *["plot.png"] * (address == odds)]:
            assert f'"{address}/{file}"'.encode() in screen.body
            assert released.get(f"{address}/{file}").body == (folder / file).read_bytes()
    assert b'name="row_name" value="Corners"' in released.get(night).body

    # The game had three corners of card 1.
    assert "Call 3 B15" in released.get(game).text
    assert "At its nearest it needs O71." in released.press(game, "check", card=1).text
    released.press(game, "tap 71")
    assert "Good claim." in released.press(game, "check", card=1).text

    listed = released.get("/call").body.decode()
    sets = re.findall(r'<option value="(\d{8}-[\w-]+)"[^>]*>([^<]*) \(', listed)
    assert [title[:13] for _, title in sets] == ["Bingo night, ", "Sums: 2 cards"]
    (books, _), (quiz, _) = sets

    # Those books have no free centre, and prizes; and the quiz has its questions.
    game, _ = released.ask("/call", {"set": books, "sold": "1"})
    first_card = (STORED / night[1:] / "run/game_1.csv").read_text().splitlines()[1].split(",")[1:]
    for cell in (10, 11, 13, 14):
        released.press(game, f"tap {first_card[cell]}")
    assert f"it needs N{first_card[12]}." in released.press(game, "check", card=1).text
    released.press(game, f"tap {first_card[12]}")
    assert "Card 1, book 1: line on call 5, wins 3" in released.press(game, "accept 1").text
    second = released.press(game, "game 1").text
    assert "Game 2 of 2: Corners" in second
    assert "Four corners Prize 4" in second
    game, _ = released.ask("/call", {"set": quiz, "pattern": "line"})
    assert "Call 1 7 x 3" in released.press(game, "tap 21").text


def test_a_stored_night_of_calls_opens_with_its_winners(released):
    game = "call/20270101-190000-000000000000"
    shutil.copytree(STORED.with_name("page_sitting"), released.folder / "outputs/page" / game)
    assert "Game 2 of 2: Corners" in released.get(f"/{game}").text
    assert "Call 1 B9 the ninth" in released.get(f"/{game}/board").text
    rows = released.get(f"/{game}/winners.csv").body.decode().splitlines()
    assert rows[1:] == ['1,"First","line","1",1,5,"3",1,3.0']
