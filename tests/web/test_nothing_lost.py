"""In a real browser, nothing that is typed is lost, and one press is one action."""

import signal

import pytest
from on_screen import answer, press, saved
from playwright.sync_api import expect
from served import Server

pytestmark = pytest.mark.slow

# A field of each screen, and something to type in it.
TYPED = {
    "/odds": ("#cards", "7"),
    "/pay": ("#pays-1", "77"),
    "/night": ("#name-1", "Typed"),
    "/cards": ("#title", "Typed"),
}
ENTRIES = "() => entriesOf(question())"


def settled(page):
    page.wait_for_load_state()
    page.evaluate("async () => { await sent; }")
    expect(page.locator("#question")).to_be_visible()


def entries(page):
    settled(page)
    return page.evaluate(ENTRIES)


def names(page):
    settled(page)
    return [each.input_value() for each in page.locator("[name=row_name]").all()]


@pytest.mark.parametrize("path", TYPED)
def test_back_a_reload_and_another_tab_keep_the_whole_form(page, path):
    field, text = TYPED[path]
    page.goto(path)
    page.get_by_role("radio", name="30-ball").check()
    settled(page)
    page.locator(field).fill(text)
    typed = entries(page)
    assert "speed30" in typed
    page.reload()
    assert entries(page) == typed
    page.get_by_role("link", name="Call a game").click()
    page.wait_for_url("**/call?set=*")  # or Back could be taken to end with that change of address
    page.go_back()
    assert entries(page) == typed
    other = page.context.new_page()
    other.goto(path)
    assert entries(other) == typed
    other.locator(field).fill("5")
    page.reload()
    assert entries(page) == typed  # since each tab has its own

    page.locator("#go").click()
    text = answer(page)
    expect(page.locator("#stale")).to_be_hidden()
    page.locator(field).fill("6")
    expect(page.locator("#stale")).to_be_visible()
    page.go_back()
    if path != "/night":  # whose empty screen gives way to the night, so none is planned twice
        expect(page.locator("#example")).to_be_visible()
        assert entries(page) == typed
    page.go_forward()
    expect(page.locator("#stale")).to_be_visible()
    expect(page.locator(field)).to_have_value("6")
    press(page, "Put its entries back")
    assert answer(page) == text


@pytest.mark.parametrize("path", TYPED)
def test_every_button_that_is_pressed_twice_acts_once(page, path):
    """The second click comes at once, or else when the first has been answered."""
    page.goto(path)
    page.get_by_role("radio", name="30-ball").check()
    settled(page)
    posts = []
    page.on("request", lambda each: each.method == "POST" and posts.append(each.url))
    pressed = set()
    while (
        buttons := {each.get_attribute("id") for each in page.locator("button[id]:visible").all()}
        - pressed
    ):
        # One row's buttons stand for those of the others.
        name = min(buttons, key=lambda name: (name != "remove-2", name == "go", name))
        pressed.add(name)
        if name[-1].isdigit() and not name.endswith("-2"):
            continue
        if name == "go":
            press(page, "Back to the example")
            page.get_by_role("radio", name="30-ball").check()
            settled(page)
        posts.clear()
        page.locator(f"#{name}").dblclick()
        settled(page)
        if page.locator(f"#{name}").is_visible():
            page.locator(f"#{name}").dispatch_event("click", {"detail": 2})
        if name in ("go", "as-new"):
            answer(page)
            page.locator(TYPED[path][0]).fill(str(len(name)))  # which brings out another button
        settled(page)
        assert len(posts) == 1, name
    assert pressed >= {"go", "example", "undo", "answered"}


def test_a_removed_row_and_a_replaced_list_come_back(page, audit):
    page.goto("/night")
    first = names(page)
    for _ in range(2):
        press(page, "Remove row 2")
    page.locator("#name-1").fill("Typed since")
    audit()
    for _ in range(2):
        press(page, "Undo")
    assert names(page) == ["Typed since", *first[1:]]
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"name,pattern\nOnly,x"}
    page.get_by_label("Or take the rows from a file").set_input_files(file)
    assert names(page) == ["Only"]
    press(page, "Undo")
    assert names(page) == ["Typed since", *first[1:]]

    page.goto("/cards")
    page.get_by_label("Words 3×3").check()
    page.get_by_label("Words", exact=True).fill("otter\nheron")
    page.get_by_label("Or take them from a file").set_input_files(file | {"buffer": b"elm\noak"})
    expect(page.locator("#preview li")).to_have_text(["elm", "oak"])
    press(page, "Undo")
    expect(page.locator("#preview li")).to_have_text(["otter", "heron"])


def test_what_is_typed_while_the_form_is_drawn_again_stays(page):
    page.goto("/night")
    held = []
    page.route("**/night", held.append, times=1)
    page.get_by_role("button", name="Add a row").click()
    page.locator("#name-1").fill("Typed meanwhile")
    held[0].continue_()
    assert (names(page)[0], len(names(page))) == ("Typed meanwhile", 7)
    expect(page.locator("#name-1")).to_be_focused()


def test_a_saved_night_gives_the_same_answer_in_a_fresh_form(page, audit, browser, server):
    page.goto("/night")
    page.get_by_role("radio", name="30-ball").check()
    settled(page)
    expect(page.locator("#rises-6")).to_be_hidden()
    page.get_by_label("More for row 6").check()
    page.locator("#pattern-1").select_option("In your own words…")
    settled(page)
    page.get_by_text("Use past nights' head counts").click()
    typed = {"pattern-1": "line or x", "rises-6": "1", "price": "3", "nights": "2"}
    for name, text in (typed | {"title": "Fête", "head_counts": "4\n6"}).items():
        page.locator(f"#{name}").fill(text)
    press(page, "Plan the night")
    text, file = answer(page), saved(page, "The whole night")
    assert "a loss of" in text
    assert page.locator("figure img").evaluate("img => img.decode().then(() => img.naturalWidth)")
    audit()

    with browser.new_context(base_url=server.address) as elsewhere:
        fresh = elsewhere.new_page()
        fresh.goto("/night")
        fresh.get_by_label("Or take the rows from a file").set_input_files(file)
        expect(fresh.locator("#rises-6")).to_be_visible()
        press(fresh, "Plan the night")
        assert (answer(fresh), entries(fresh)) == (text, entries(page))


def test_arriving_by_a_link_leaves_the_other_tabs_form_good(page, server):
    page.goto("/cards")
    other = page.context.new_page()
    other.goto(f"data:text/html,<a href='{server.address}odds'>Bingo</a>")
    other.get_by_role("link").click()
    expect(other.locator("#question")).to_be_visible()
    press(page, "Make the cards")
    assert "30 cards" in answer(page)


def test_progress_outlasts_a_failed_request_and_sigterm_stops_the_work(page, tmp_path):
    server = Server(tmp_path)
    try:
        page.goto(f"{server.address}odds")
        page.get_by_label("90-ball").check()
        page.get_by_label("Tickets in play").fill("100000")
        page.route("**/*?wait=1", lambda route: route.abort())
        press(page, "Work out the odds")
        expect(page.locator("#offline")).to_be_visible()
        page.unroute("**/*?wait=1")
        expect(page.locator("#offline")).to_be_hidden()
        expect(page.get_by_text("s left.")).to_be_visible()
    finally:
        assert server.stop(signal.SIGTERM) == 143  # with no traceback
