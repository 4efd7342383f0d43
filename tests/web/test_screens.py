"""Each screen in a real browser, from an empty folder to figures that are the library's."""

import shlex
from contextlib import chdir
from pathlib import Path

import pytest
import xarray as xr
from on_screen import answer, click_again, opened_by_two_clicks, press, saved
from playwright.sync_api import expect

import pipeline
from pipeline.results.summary import to_csv
from pipeline.views.answer import findings
from pipeline.views.points import Points

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>\"'${oc.env:HOME}"


def arguments(page):
    """Those of the command that the screen shows."""
    words = shlex.split(page.locator("#repeat code").text_content())
    assert words[:3] == ["python", "-m", "pipeline"]
    return words[3:]


def printed(page, label, selector=".card"):
    """The text of each such part of the page that opens to be printed."""
    paper = opened_by_two_clicks(page, page.get_by_text(label, exact=True), "popup")
    paper.locator(selector).first.wait_for()
    paper.wait_for_load_state()
    texts = paper.locator(selector).all_inner_texts()
    paper.close()
    return texts


def test_odds_from_the_worked_example(page, audit):
    page.goto("/")
    audit()
    press(page, "Work out the odds")
    dataset, text = pipeline.sweep(cards=100, my_cards=3, games=0), answer(page)
    for finding in findings(Points.of(dataset)):
        assert finding.text in text
    assert saved(page, "CSV").read_bytes() == to_csv(dataset)
    netcdf = xr.load_dataset(saved(page, "NetCDF"), engine="netcdf4")
    assert netcdf.exact_mean_calls.item() == dataset.exact_mean_calls.item()
    assert page.locator("figure img").evaluate("img => img.decode().then(() => img.naturalWidth)")
    audit()
    page.reload()
    assert answer(page) == text


def test_odds_side_by_side_with_a_pattern_of_ones_own(page, audit, server, cli, tmp_path):
    page.goto("/odds")
    page.get_by_label("30-ball").check()
    expect(page.locator("[name=square]")).to_have_count(9)
    page.get_by_text("Draw your own").click()
    for square in ("Row 1, column 2", "Row 3, column 1"):
        page.get_by_label(square).check()
    page.get_by_label("Compare with").fill("1,000")
    press(page, "Work out the odds")
    text = answer(page)
    keys = {"variant": "speed30", "cards": [100, 1000], "pattern": ["line", ".X.\n...\nX.."]}
    means = [f"{mean:.6f}" for mean in pipeline.sweep(games=0, **keys).exact_mean_calls.values.flat]
    assert [mean for mean in means if mean not in text] == []
    audit()
    with chdir(server.folder):
        status, out, _ = cli(*arguments(page), "report=false", f"output={tmp_path / 'again'}")
    assert status == 0
    assert [mean for mean in means if mean not in out] == []


def test_errors_stand_beside_their_fields_and_nothing_typed_is_lost(page, audit):
    page.goto("/odds")
    page.get_by_label("Cards in play").fill("many")
    page.get_by_label("Jackpot calls").fill("76")
    press(page, "Work out the odds")
    expect(page.get_by_label("Cards in play")).to_be_focused()
    expect(page.get_by_label("Cards in play")).to_have_value("many")
    expect(page.get_by_label("Jackpot calls")).to_have_accessible_description(
        "Give a whole number from 1 to 75."
    )
    audit()


def test_long_work_can_be_cancelled_and_simulated_figures_say_so(page, audit):
    page.goto("/odds")
    page.get_by_label("90-ball").check()
    page.get_by_label("Tickets in play").fill("100000")
    press(page, "Work out the odds")
    expect(page.get_by_text("s left.")).to_be_visible()
    audit()
    posts = []
    page.on("request", lambda each: each.method == "POST" and posts.append(each.url))
    page.get_by_role("button", name="Cancel").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("Cancelled")
    click_again(page)
    expect(page.get_by_label("Tickets in play")).to_have_value("100000")
    assert len(posts) == 1
    page.get_by_label("Tickets in play").fill("12")
    press(page, "Work out the odds")
    assert "The figures come from 100,000 simulated games." in answer(page)


def test_what_is_typed_during_long_work_outlasts_its_end(page, audit):
    page.goto("/odds")
    page.get_by_label("90-ball").check()
    page.get_by_label("Tickets in play").fill("100000")
    press(page, "Work out the odds")
    page.get_by_label("Tickets in play").fill("12")
    waiting = page.context.new_page()  # its answer comes only when the first is cancelled
    waiting.goto("/odds")
    press(waiting, "Back to the example")
    press(waiting, "Work out the odds")
    expect(waiting.get_by_text("Waiting for other work")).to_be_visible()
    waiting.get_by_label("Cards in play").fill("77")

    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("Cancelled")
    assert page.get_by_label("Tickets in play").input_value() == "12"
    audit()
    assert "calls" in answer(waiting)
    assert waiting.get_by_label("Cards in play").input_value() == "77"
    expect(waiting.get_by_label("Cards in play")).to_be_focused()


def test_a_pay_table_is_edited_uploaded_and_priced(page, audit):
    page.goto("/odds")
    page.get_by_role("link", name="of a pay table").click()
    for button in ("Remove row 1", "Remove row 1", "Add a row", "Move row 4 up"):
        press(page, button)
    new_row = page.get_by_role("group", name="Row 3")
    new_row.get_by_label("Pattern").select_option("Postage stamp")
    new_row.get_by_label("By call").fill("76")
    new_row.get_by_label("Pays").fill("$1,000")
    press(page, "Price the table")
    expect(new_row.get_by_label("By call")).to_have_accessible_description(
        "By call: 76 is past the last of the 75 balls."
    )
    audit()
    new_row.get_by_label("By call").fill("10")
    press(page, "Price the table")
    rows = [
        ("four_corners", 25, 20),
        ("line", 20, 10),
        ("postage_stamp", 10, 1000),
        ("line", 30, 1),
    ]
    table = pipeline.pay([dict(zip(("pattern", "within", "pays"), r, strict=True)) for r in rows])
    assert f"a return of {table.return_to_player.item():.2%}" in answer(page)
    netcdf = xr.load_dataset(saved(page, "NetCDF"), engine="netcdf4")
    assert netcdf.p_paid.values.tolist() == table.p_paid.values.tolist()
    audit()

    Path("prizes.csv").write_text("Prizes\nPattern;Within;Pays\nFull House;60;2,50 €\n")
    page.get_by_label("Or take the rows from a file").set_input_files("prizes.csv")
    expect(page.get_by_label("Pays").first).to_have_value("2,50 €")
    press(page, "Price the table")
    assert f"a return of {pipeline.pay('prizes.csv').return_to_player.item():.2%}" in answer(page)


def test_a_night_is_planned_printed_and_saved(page, audit, server, cli, tmp_path):
    names = [f"={MARKUP}", "Corners", "Two parts", "Tea", "Share the pot", "Jackpot"]
    page.goto("/night")
    page.get_by_label("Name").first.fill(names[0])
    page.get_by_label("Price").fill("£8")
    page.get_by_label("Books to print").fill("2")
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("Date").fill("2027-01-08")
    cells = [page.locator(f"#{name}-2").bounding_box() for name in ("name", "pattern", "minutes")]
    assert max(each["y"] for each in cells) < cells[0]["y"] + cells[0]["height"]  # on one line
    press(page, "Plan the night")
    text = answer(page)
    audit()
    programme = tmp_path / "programme.csv"
    programme.write_bytes(saved(page, "Its rows alone").read_bytes())
    assert "\"'=<img" in programme.read_text("utf-8")  # so that it is no formula
    night = pipeline.night(programme, 60, 2, "£8", 100, start="19:00").squeeze()
    assert f"a profit of £{night.mean_profit.item():.2f}" in text
    assert f"It takes {night.break_even_players.item():.0f} players" in text
    assert names[0] in text
    netcdf = xr.load_dataset(saved(page, "NetCDF"), engine="netcdf4")
    assert netcdf.mean_minutes.item() == night.mean_minutes.item()
    assert len(printed(page, "Print the programme and the books")) == 2 * 2 * 5
    assert printed(page, "Print these figures", "h1") == [f"{MARKUP}, 8 Jan 2027"]
    page.get_by_label("Numbers").fill("2")
    assert len(printed(page, "Print just these")) == 2 * 5
    assert page.locator(".scrolls").evaluate("each => each.scrollWidth <= each.clientWidth")
    with chdir(server.folder):
        assert cli(*arguments(page))[0] == 0

    page.goto("/night")
    expect(page.locator("#nights-list li").first).to_contain_text("2 books")
    expect(page.get_by_label("Price")).to_have_value("8")  # the empty screen is for another night
    page.get_by_label("Or take the rows from a file").set_input_files(programme)
    expect(page.get_by_label("Name").first).to_have_value(names[0])
    assert [each.input_value() for each in page.get_by_label("Name").all()] == names


def test_cards_are_new_each_time_and_are_those_of_their_command(page, audit, server, cli, tmp_path):
    page.goto("/cards")
    page.get_by_label("90-ball").check()
    page.get_by_label("How many tickets").fill("8")
    sets = []
    for _ in range(2):
        press(page, "Make the tickets")
        assert "The last strip has only 2." in answer(page)
        sets.append(saved(page, "CSV").read_bytes())
    assert sets[0] != sets[1]
    with chdir(server.folder):
        assert cli(*arguments(page), f"output={tmp_path / 'again'}")[0] == 0
    assert Path("again/cards.csv").read_bytes() == sets[1]
    assert len(printed(page, "Print the tickets")) == 8
    audit()


def test_words_are_previewed_and_markup_stays_text(page, audit):
    words = [MARKUP, "</textarea><script>alert(2)</script>", "../..", "=1+1", "a, b", *"vwxyz"]
    page.goto("/cards")
    page.get_by_label("Words 3×3").check()
    page.get_by_label("Words", exact=True).fill("one\ntwo\none")
    expect(page.locator("#words-error")).to_contain_text("The list has 'one' 2 times")
    upload = page.get_by_label("Or take them from a file")
    Path("large.txt").write_bytes(bytes(2**21 + 1))
    upload.set_input_files("large.txt")
    expect(page.get_by_text("larger than the limit of 2 MB")).to_be_visible()
    content = "\r\n".join(words).encode("utf-16")
    upload.set_input_files({"name": "../${x}.txt", "mimeType": "text/plain", "buffer": content})
    expect(page.locator("#preview li")).to_have_text(words)
    page.get_by_label("Title").fill(MARKUP)
    press(page, "Make the cards")
    assert MARKUP in answer(page)
    audit()
    assert MARKUP in printed(page, "Print the cards")[0]


def test_a_quiz_shows_answers_on_the_cards(page, audit):
    answers = {f"{n} x 7": str(7 * n) for n in range(1, 11)}
    Path("sums.csv").write_text(
        "\n".join(map(",".join, [("question", "answer"), *answers.items()]))
    )
    page.goto("/cards")
    page.get_by_label("Words 3×3").check()
    page.get_by_label("Or take them from a file").set_input_files("sums.csv")
    expect(page.locator("#preview li")).to_have_text([*map(" → ".join, answers.items())])
    audit()
    press(page, "Make the cards")
    assert set(page.locator(".card td").all_inner_texts()) <= {*answers.values(), "FREE"}


def test_odds_can_ask_for_the_cards_or_the_call_limit(page, audit, server, cli, tmp_path):
    page.goto("/odds")
    page.get_by_label("What to find").select_option("cards")
    expect(page.get_by_label("Calls in a game")).to_have_value("20")
    expect(page.get_by_label("Cards in play")).to_have_count(0)
    press(page, "Work out the odds")
    assert "With 32 to 40 cards, the median game is 20 calls." in answer(page)
    audit()

    page.get_by_label("What to find").select_option("within")
    page.get_by_label("One game in").fill("1")
    press(page, "Work out the odds")
    expect(page.get_by_label("One game in")).to_be_focused()
    page.get_by_label("One game in").fill("8")
    page.get_by_label("Cards in play").fill("150")
    page.locator("#pattern-blackout").check()
    press(page, "Work out the odds")
    expect(page.locator("#answer")).to_contain_text("Blackout. With a limit of 60 calls")
    assert "least" in saved(page, "CSV").read_text()
    audit()
    with chdir(server.folder):
        status, out, _ = cli(*arguments(page), "report=false", f"output={tmp_path / 'again'}")
    assert status == 0
    assert "Blackout. With a limit of 60 calls" in out
