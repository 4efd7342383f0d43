"""The caller's screen, the projector and the sheet of winners, in a real browser."""

import csv
import random
import re
import shlex
import signal
from contextlib import chdir
from decimal import ROUND_DOWN, Decimal
from itertools import count

import pytest
import xarray as xr
from helpers import referee, with_rules
from on_screen import click_again, opened_by_two_clicks, saved
from playwright.sync_api import expect
from served import FORMS, Server, store_night

import pipeline

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>\"'${oc.env:HOME}"
PROGRAMME = """name,pattern,prize,within,consolation
Two parts,line+double_line,£20+£45,,
Pot,four_corners,10%,,
Jackpot,blackout,£500,24,£100
"""
# In place of the browser's voices, of which one would send its text away.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [
  { name: "Far", lang: "en", voiceURI: "far", localService: false, default: true },
  { name: "Near", lang: "en", voiceURI: "near", localService: true },
];
speechSynthesis.speak = ({ text, voice }) => window.spoken.push([voice.name, text]);
"""
COUNTED = "window.asked = 0; window.print = Element.prototype.requestFullscreen = () => asked++;"
IS_WHOLLY_SHOWN = """(selector) => {
  const { top, bottom, right } = document.querySelector(selector).getBoundingClientRect();
  return scrollY === 0 && top >= 0 && bottom <= innerHeight && right <= innerWidth;
}"""


def settle(page):
    expect(page.locator("main[aria-busy]")).to_have_count(0)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name, twice=False):
    """The second click of a double click comes when the first has long been answered."""
    button(page, name).click()
    settle(page)
    if twice:
        click_again(page)
        settle(page)


def start(page, address, sold=None):
    page.goto(address)
    if sold:
        page.locator("#sold").fill(sold)
    page.locator("#go").click()
    expect(page.locator("#draw")).to_be_focused()


def enter(page, box, *entries):
    """Type them as fast as a machine can, and wait for no answer in between."""
    page.locator(f"#{box}").focus()
    page.keyboard.type("".join(f"{each}\n" for each in entries))
    settle(page)


def claim(page, card):
    enter(page, "card", card)
    return page.locator("#verdict, #card-error").inner_text()


def calls(page):
    return [int(each.lstrip("BINGO")) for each in page.locator(".order li").all_text_contents()]


def open_projector(page):
    projector = opened_by_two_clicks(page, page.locator("#projector"), "popup")
    expect(projector.locator("#latest")).to_be_visible()
    return projector


def order_for(game, cards, is_wanted):
    """An order of calls on which the referee gives such verdicts, and those verdicts.

    One card's numbers come early, so that there are few to type.
    """
    for seed in count():
        dice = random.Random(seed)
        early = {*dice.choice(cards), *dice.sample(range(1, 76), 4)}
        order = sorted(dice.sample(range(1, 76), 75), key=lambda ball: ball not in early)
        if is_wanted(verdicts := referee(game, cards, order)):
            return order, verdicts
    raise AssertionError


def test_a_whole_night_from_its_plan_to_the_sheet_of_winners(page, audit, tmp_path):
    servers = [Server(tmp_path)]
    try:
        page.goto(f"{servers[0].address}night")
        upload = {"name": "night.csv", "mimeType": "text/csv", "buffer": PROGRAMME.encode()}
        page.locator("#rows_file").set_input_files(upload)
        expect(page.locator("[name=row_name]")).to_have_count(3)
        for name, value in {"price": "£8", "cards_each": "2", "books": "20"}.items():
            page.locator(f"#{name}").fill(value)
        page.locator("#go").click()
        with page.expect_popup() as popup:
            page.get_by_role("link", name="Print the programme and the books").click()
        popup.value.wait_for_load_state()
        printed = [cards_on_paper(popup.value, game) for game in (1, 2, 3)]
        popup.value.close()
        assert [len(cards) for cards, _ in printed] == [40] * 3

        start(page, f"{servers[0].address}call?night={page.url.rpartition('/')[2]}", "1-14")
        projector, expected = open_projector(page), []
        games = [
            ("line+double_line", [20, 45], lambda verdicts: len(verdicts[0].winners) > 1),
            ("four_corners", [Decimal(14 * 8) / 10], lambda _: True),
            ("blackout", [100], lambda verdicts: verdicts[0].calls > 24),
        ]
        for number, (pattern, prizes, is_wanted) in enumerate(games, 1):
            cards, code = printed[number - 1]
            order, verdicts = order_for(with_rules(pattern).game, cards[:28], is_wanted)
            expect(projector.locator("#heading")).to_contain_text(f"Game {number} of 3")
            expect(projector.locator("#heading")).to_contain_text(code)
            for stage, (verdict, prize) in enumerate(zip(verdicts, prizes, strict=True)):
                if stage:
                    press(page, "Next stage", twice=True)
                    restart_in_full_screen(page, projector, servers)
                    expect(projector.locator("#heading")).to_contain_text("Stage 2 of 2")
                if number == 3:
                    expect(projector.locator("#stake")).to_contain_text("£500 within 24 calls")
                enter(page, "typed", *order[len(calls(page)) : verdict.calls])
                assert calls(page) == order[: verdict.calls]
                loser = next(card for card in range(28) if card not in verdict.winners)
                assert claim(page, loser + 1).startswith("No win.")
                assert "Card 29 was not sold" in claim(page, 29)
                expect(button(page, "Accept the claim")).to_have_count(0)
                share = (Decimal(prize) / len(verdict.winners)).quantize(
                    Decimal("0.01"), ROUND_DOWN
                )
                for card in verdict.winners:
                    assert claim(page, f"No. {card + 1}").startswith("Good claim.")
                    expect(projector.locator("#claimed")).to_contain_text(f"No. {card + 1}, book")
                    press(page, "Accept the claim", twice=True)
                    expected.append((number, card + 1, card // 2 + 1, verdict.calls, share))
            if number < 3:
                press(page, "Next game", twice=True)
        expect(projector.locator("#verdict")).to_contain_text("so it pays the consolation, £100.")
        audit()

        page.get_by_role("link", name="Sheet of winners").click()
        rows = csv.DictReader(saved(page, "CSV").read_text("utf-8-sig").splitlines())
        columns = ("game", "card", "book", "call", "payout")
        assert [tuple(Decimal(row[name]) for name in columns) for row in rows] == expected
        audit()
        page.emulate_media(media="print")
        expect(button(page, "Print")).to_be_hidden()
        paid = page.locator("[data-heading=Payout]").all_inner_texts()
        assert [Decimal(each.lstrip("£")) for each in paid] == [row[-1] for row in expected]
        totals = re.findall(r"(?:sold|Takings|prizes): £?([\d.]+)", page.inner_text("#totals"))
        assert [*map(Decimal, totals)] == [14, 112, sum(row[-1] for row in expected)]
        assert "No winner yet" not in page.inner_text("#totals")
    finally:
        assert servers[0].stop() == 130  # with the projector still following


def restart_in_full_screen(page, projector, servers):
    """Both windows say that the server has gone, and the timer stops."""
    page.get_by_label("Draw on a timer").select_option("60")
    press(page, "Full screen")
    page.wait_for_function("() => document.fullscreenElement")
    press(page, "Start the timer")
    expect(page.locator("#timer")).to_have_text("Pause the timer")
    servers[0].stop(signal.SIGKILL)
    for window in (page, projector):
        expect(window.locator("#offline")).to_be_in_viewport()
    assert page.evaluate("document.fullscreenElement.contains(document.querySelector('#offline'))")
    expect(page.locator("#timer")).to_have_text("Start the timer")
    page.evaluate("document.exitFullscreen()")
    servers[0] = Server(servers[0].folder, port=servers[0].port)
    for window in (page, projector):
        expect(window.locator("#offline")).to_be_hidden()


def cards_on_paper(paper, game):
    """The numbers of a game's cards, with 0 for the free centre, and the code that they bear."""
    texts = paper.locator(f".game-{game} .card").all_inner_texts()
    cells = [re.findall(r"\b\d+\b|FREE", text.rpartition("No. ")[2])[1:26] for text in texts]
    cards = [[0 if cell == "FREE" else int(cell) for cell in card] for card in cells]
    return cards, re.search(r"Set \w+", texts[0])[0]


def test_a_game_is_called_and_its_figures_are_the_librarys(page, audit):
    page.goto("/call?set=sample")
    audit()
    start(page, "/call?set=sample", "1-20")
    deck = pipeline.deal(30, seed=0)
    row = deck.sel(card_id="7")[0].values.tolist()
    page.evaluate(
        "balls => balls.forEach((n) => document.querySelector(`#ball-${n}`).click())", row[:4]
    )
    expect(page.locator("#count")).to_have_text("Call 4")
    expected = pipeline.check(row[:4], deck, sold="1-20")
    expect(page.locator("#one-away b")).to_have_text(str(int((expected.to_go == 1).sum())))
    netcdf = xr.load_dataset(saved(page, "NetCDF"), engine="netcdf4")
    assert netcdf.p_win.values.tolist() == expected.p_win.values.tolist()
    assert saved(page, "CSV").read_text().splitlines()[7].startswith("7,0,1,")
    page.get_by_text("Who has the pattern, and who is close").click()
    press(page, "How much longer?")
    expect(page.locator("#winners")).to_contain_text(f"it takes {expected.mean_calls - 4:.2f}")

    assert f"At its nearest it needs O{row[4]}." in claim(page, 7)
    enter(page, "typed", f"o{row[4]}")
    assert "on call 5" in claim(page, 7)
    expect(page.locator(".card .marked.ringed")).to_have_count(5)
    audit()
    press(page, "Draw a ball")
    expect(page.locator("#verdict")).to_have_count(0)
    assert "Good claim, but late" in claim(page, 7)
    page.get_by_label("Play on for another pattern").select_option("Blackout")
    press(page, "Change")
    assert "does not have the pattern (blackout)" in claim(page, 7)
    press(page, "New game, same cards")
    expect(page.get_by_label("Play on for another pattern")).to_have_value("1")


def test_every_button_pressed_twice_acts_once(page, server):
    before = server.get("/call").body.count(b'href="/call/')
    page.goto("/call?set=sample&pattern=four_corners&sold=1-5")
    page.locator("#go").dblclick()
    expect(page.locator("#draw")).to_be_focused()
    assert server.get("/call").body.count(b'href="/call/') == before + 1
    corners = pipeline.deal(30, seed=0).values[0, ::4, ::4].ravel().tolist()
    for ball in (*corners, 31):
        press(page, str(ball), twice=True)
    press(page, "Draw a ball", twice=True)
    page.evaluate("[1, 2].forEach(() => document.querySelector('#draw').click())")  # unanswered
    settle(page)
    assert len(calls(page)) == 7
    for _ in range(2):
        press(page, "Undo", twice=True)
    assert calls(page) == [*corners, 31]

    for summary in ("Correct an earlier call", "Names for the balls", "Who has the pattern"):
        page.get_by_text(summary).click()
    page.get_by_label("Play on for another pattern").select_option("Blackout")
    sent = []
    page.on("request", lambda r: (r.method == "POST" or "ahead" in r.url) and sent.append(r.url))
    for name, boxes in {
        "Add": {"typed": "32"},
        "Correct it": {"wrong": "31", "right": "33"},
        "Sell": {"sold": "6-7"},
        "Not sold after all": {"sold": "6"},
        "Check": {"card": "1"},
        "Accept the claim": {},
        "Hide it": {},
        "Take back the claim of card 1 for four corners": {},
        "Use these names": {},
        "Change": {},
        "How much longer?": {},
        "New game, same cards": {},
        "Game 1": {},
    }.items():
        for box, text in boxes.items():
            page.locator(f"#{box}").fill(text)
        sent.clear()
        press(page, name, twice=True)
        assert (len(sent), page.locator("main .error:visible").count()) == (1, 0), name
    assert calls(page) == [*corners, 33, 32]
    expect(page.locator("#in-play")).to_have_text("6 of 30: 1-5, 7")
    expect(page.locator("#game-list li")).to_have_count(2)
    for name in ("Start the timer", "Pause the timer"):
        press(page, name, twice=True)
    expect(page.locator("#timer")).to_have_text("Start the timer")

    # These would undo themselves or open twice, so the browser's own part is only counted.
    page.context.add_init_script(COUNTED)
    game = page.url
    for path, name in {"": "Full screen", "/board": "Full screen", "/winners": "Print"}.items():
        page.goto(game + path)
        press(page, name, twice=True)
        assert page.evaluate("asked") == 1, path


def test_nothing_is_typed_onto_the_last_entry_and_no_digit_is_lost(page):
    start(page, "/call?set=sample")
    enter(page, "card", 1)
    assert "Card 2 does not" in claim(page, 2)
    enter(page, "typed", 7)
    enter(page, "typed", 7)
    expect(page.locator("#typed-error")).to_contain_text("7 was already called")
    enter(page, "typed", 4)
    enter(page, "typed", 12, 99, 34, 56)
    assert calls(page) == [7, 4, 12, 34, 56]
    expect(page.locator("#missed")).to_contain_text("There is no ball 99")

    page.keyboard.type("6")
    other = page.context.new_page()
    other.goto(page.url)
    press(other, "20")
    expect(page.locator("#latest")).to_have_text("I20")
    page.keyboard.type("1\n")
    expect(other.locator("#latest")).to_have_text("O61")


def test_a_window_that_is_out_of_date_undoes_nothing(page, server):
    page.route_web_socket(re.compile("changes"), lambda _: None)  # so it hears of no change
    start(page, "/call?set=us75")
    press(page, "9")
    game = page.url.removeprefix(server.address[:-1])
    server.press(game, "undo")
    server.press(game, "tap 10")
    press(page, "Undo")
    expect(page.locator("#alerts")).to_contain_text("The game had moved on")
    assert calls(page) == [10]


def test_back_and_a_reload_lose_nothing_and_repeat_nothing(page, server):
    games = [{"pattern": "line", "prize": "5"}] * 2
    night = store_night(server.folder, games, MARKUP, books=3).name
    page.goto("/call?set=sample")
    page.get_by_label("Night or cards").select_option(night)
    sold = page.get_by_label("Numbers of the books sold")
    sold.fill("1-4")
    page.locator("#go").click()
    expect(page.locator("#sold-error")).to_contain_text("There is no book '4'")
    sold.fill("1-2")
    page.reload()
    expect(sold).to_have_value("1-2")
    page.locator("#go").click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    press(page, "Next game")
    press(page, "Draw a ball")
    verdict, drawn = claim(page, 2), calls(page)

    def is_as_it_was():
        expect(page.locator("#heading")).to_contain_text("Game 2 of 2")
        return (page.inner_text("#verdict"), calls(page)) == (verdict, drawn)

    page.reload()
    assert is_as_it_was()
    for address in ("/winners", "/board"):
        page.goto(page.url + address)
        page.go_back()
        assert is_as_it_was()
    page.go_back()
    expect(sold).to_have_value("1-2")
    expect(page.get_by_label("Night or cards")).to_have_value(night)
    page.get_by_role("link", name="Go on with it").click()
    assert is_as_it_was()


def test_keys_call_the_game_and_a_held_key_counts_once(page):
    start(page, "/call?set=sample")
    for key in ("Space", "d", "Enter"):
        for _ in range(3):
            page.keyboard.down(key)
            settle(page)
        page.keyboard.up(key)
        settle(page)
    page.keyboard.press("u")
    expect(page.locator("#count")).to_have_text("Call 2")
    page.keyboard.type("cd7\n")  # in a box, a letter is only a letter
    expect(page.locator("#card-error")).to_contain_text("no card 'd7'")
    page.keyboard.press("Escape")
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#card")).to_be_focused()
    assert len(calls(page)) == 2


def test_the_timer_draws_every_ball_once_and_only_a_local_voice_says_them(page, audit):
    page.add_init_script(VOICES)
    page.clock.install()
    start(page, "/call?set=speed30")
    expect(page.locator("#voice option")).to_have_text(["No voice", "Near (en)"])
    press(page, "1")
    page.get_by_label("Speak the calls").select_option("near")
    page.get_by_text("Names for the balls").click()
    names = "number,name\n" + "".join(f"{ball},bird {ball}\n" for ball in range(1, 91))
    page.locator("#names").set_input_files(
        {"name": "a.csv", "mimeType": "", "buffer": names.encode()}
    )
    press(page, "Use these names")
    page.get_by_label("Draw on a timer").select_option("60")

    def after(seconds):
        page.clock.fast_forward(1000 * seconds)
        settle(page)
        return len(calls(page))

    page.keyboard.press("Escape")
    page.keyboard.press("p")
    assert [after(30), after(30), after(60)] == [1, 2, 3]
    press(page, "Pause the timer")
    assert after(600) == 3
    press(page, "Start the timer")
    assert [after(60) for _ in range(28)] == [*range(4, 31), 30]
    expect(page.locator("#draw")).to_have_text("All are called")
    expect(page.locator("#timer")).to_have_text("Start the timer")
    order = calls(page)
    assert order != sorted(order) == list(range(1, 31))
    assert page.evaluate("spoken") == [["Near", f"bird {ball}, {ball}"] for ball in order[1:]]
    audit()


def test_a_claim_pauses_the_timer_and_fits_on_the_projector(page):
    start(page, "/call?set=sample")
    projector = open_projector(page)
    press(page, "Draw a ball")
    press(page, "Start the timer")
    page.keyboard.press("c")
    expect(page.locator("#timer")).to_have_text("Start the timer")
    claim(page, 7)
    expect(projector.locator("#verdict")).to_contain_text("No win.")
    for width, height in ((1920, 1080), (1280, 720), (1024, 768)):
        projector.set_viewport_size({"width": width, "height": height})
        for part in ("#latest", "#verdict", "#claimed table", "#status"):
            assert projector.evaluate(IS_WHOLLY_SHOWN, part), (width, part)
        assert projector.locator("#claimed table").bounding_box()["height"] > 0.6 * height
    press(page, "Hide it")
    expect(projector.locator(".ball.last")).to_be_visible()


def test_a_quiz_hides_its_answers_again_and_its_words_stay_text(page, audit, server, cli):
    answers = {f"{n} x 7": str(7 * n) for n in range(1, 10)} | {"<b>what?</b>": MARKUP}
    lines = "\n".join(map("\t".join, [("question", "answer"), *answers.items()]))
    cards, _ = server.ask("/cards", FORMS["/cards"] | {"grid": "words3", "words": lines})
    page.goto(cards)
    page.get_by_role("link", name="Call a game with them").click()
    page.locator("#sold").fill(MARKUP)
    page.locator("#go").click()
    expect(page.locator("#sold-error")).to_contain_text("There is no card '<img src=x")
    page.locator("#sold").fill("")
    page.locator("#go").click()
    projector = open_projector(page)
    press(page, "Show the answers", twice=True)
    press(page, MARKUP)
    for window in (page, projector):
        expect(window.locator("#latest")).to_have_text("<b>what?</b>")
        assert MARKUP not in window.inner_text("main")
    press(page, "Draw a question")
    press(page, "Show the answers")
    expect(projector.locator(".last")).to_have_text(answers[page.inner_text("#latest")])
    for box in ("card", "typed"):
        enter(page, box, "<b>no</b>")
        expect(page.locator(f"#{box}-error")).to_contain_text("'<b>no</b>'")
    audit()
    with chdir(server.folder):
        status, out, _ = cli(*shlex.split(page.text_content("#repeat code"))[3:], "games=0")
    assert status == 0
    assert page.locator("#winners p").first.text_content() in " ".join(out.split())
