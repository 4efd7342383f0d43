"""cards.html as text, and both it and report.html in a real browser."""

import json
import re
import shutil
from html import unescape
from pathlib import Path

import pytest
from printers import chromium, firefox, printed_pages
from reports import report_files

import pipeline

LONG_WORDS = [
    "Donaudampfschifffahrtsgesellschaftskapitän",
    "antidisestablishmentarianism",
    "WWWWWWWWWWWW",
    "W" * 200,
    "Электричество",
    "<b>crème</b>",
    'Someone says "you are on mute" for the third time this morning',
    "The quick brown fox jumps over the lazy dog. " * 4,
    *(f"photosynthesis {'m' * length}" for length in range(1, 9)),
]
# What does not fit: rows that have grown, and text that leaves its box.
MEASURE = """<script>
const heights = [...document.querySelectorAll(".card tr:has(td)")].map(row => row.offsetHeight);
const spills = [...document.querySelectorAll(".card td, .card header")].filter(
  box => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1);
document.title = JSON.stringify([Math.max(...heights) - Math.min(...heights), spills.length]);
</script>"""


def page_of(cards, **keys):
    pipeline.deal(cards, output="set", **{"seed": 0} | keys)
    return Path("set/cards.html").read_text(encoding="utf-8")


def test_the_page_shows_each_card_under_its_id():
    page = page_of(7, per_page=3, title="Tom & Jo's <party>")
    *sheets, caller = page.split("<section")[1:]
    assert [re.findall(r"No\. (\d+)", sheet) for sheet in sheets] == [[*"123"], [*"456"], ["7"]]
    cells = re.findall(r"<td[^>]*>(\w*)<", "".join(sheets))
    assert cells == [str(number or "FREE") for number in pipeline.deal(7, seed=0).values.flat]
    assert page.count("<span>Tom &amp; Jo&#39;s &lt;party&gt;</span>") == 7
    assert re.findall(r"<td>(\d+)<", caller) == [str(ball) for ball in range(1, 76)]


def test_the_callers_order_keeps_to_the_calling_scheme():
    calls = re.findall(r"<li>(\w) (\d+)<", page_of(1, calling="cyclic"))
    assert "".join(letter for letter, _ in calls) == "BINGO" * 15
    assert sorted(int(ball) for _, ball in calls) == list(range(1, 76))


@pytest.mark.parametrize(("calling", "divisor"), [("wild_digit", 10), ("odd_even", 2)])
def test_the_caller_is_told_the_wild_numbers(calling, divisor):
    page = page_of(1, calling=calling)
    calls = [int(ball) for ball in re.findall(r"<li>\w (\d+)<", page)]
    wild = [int(ball) for ball in re.search(r"also mark (.*)\.<", page)[1].split(",")]
    assert sorted(calls + wild) == list(range(1, 76))
    assert {ball % divisor for ball in wild} == {calls[0] % divisor}


def test_the_caller_is_told_how_many_words_were_read():
    variant = {"name": "few", "size": 2, "words": ["a", "b", "c", "d", "e"]}
    page = page_of(1, variant=variant)
    assert "from 5 words" in page
    assert "wild" not in page


def test_a_narrow_card_has_letters_only_if_they_are_its_own():
    assert "<th>" not in page_of(1, variant="speed30")
    variant = {"name": "fun", "size": 3, "balls_per_column": 10, "letters": "FUN"}
    shutil.rmtree("set")
    assert "<th>F</th><th>U</th><th>N</th>" in page_of(1, variant=variant)


def test_cards_show_answers_and_the_caller_has_the_questions():
    clues = {"77": ["7 x 11"], "9": ["3 x 3", "<i>10 - 1"], "100": ["10 x 10"], "-2": ["1 - 3"]}
    words = [{"show": answer, "say": said} for answer, said in clues.items()]
    cards, caller = page_of(2, variant={"name": "sums", "size": 2, "words": words}).split("<h1>")
    assert sorted(re.findall(r"<td[^>]*>(.*?)<", cards)) == sorted([*clues, *clues])
    assert (cards.count('<div class="name">'), "7 x 11" in cards) == (2, False)
    checklist, calls = caller.split("<ol")
    assert re.findall("<li>(.*)</li>", checklist) == ["-2", "9", "77", "100"]
    said = re.findall("<li>(.*)</li>", calls)
    assert {unescape(re.sub("<.*?>", "", call)) for call in said} == {
        f"{' or '.join(each)} → {answer}" for answer, each in clues.items()
    }


def test_the_checklist_is_in_the_order_of_a_dictionary():
    words = ["0.25", "0.5", "Apple", "éclair", "egg", "room 9", "room 10"]
    page = page_of(1, variant={"name": "few", "size": 2, "words": words[::-1]})
    assert re.findall("<li>(.*)</li>", page)[: len(words)] == words


@pytest.mark.parametrize("variant", ["us75", "uk80", "speed30", "uk90"])
def test_three_cards_fill_their_page(variant):
    page = page_of(3, per_page=3, variant=variant)
    across, width = re.search(r"repeat\((\d), ([\d.]+)mm", page).groups()
    assert (across, float(width)) == ("1", 185)
    assert '<div class="name">' not in page


def test_the_centre_says_what_it_is_given():
    assert '"b0">&lt;Libre&gt;<' in page_of(1, free_text="<Libre>")


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def print_page(request, tmp_path_factory):
    if not (shutil.which(request.param) and shutil.which("pdftotext")):
        pytest.skip(f"needs {request.param} and poppler")
    if request.param == "chromium":
        yield chromium
    else:
        with firefox(tmp_path_factory.mktemp("firefox")) as printer:
            yield printer


@pytest.mark.slow
@pytest.mark.parametrize(
    ("paper", "keys", "pages"),
    [
        ("Letter", {}, 3 + 1),
        ("Letter", {"variant": "uk90", "deck": "strips"}, 2 + 1),
        ("Letter", {"per_page": 3, "free_text": "Kostenloses Feld"}, 4 + 1),
        ("A4", {"variant": "speed30", "per_page": 12}, 1 + 1),
        ("Letter", {"variant": {"name": "long", "size": 4, "words": LONG_WORDS}}, 6 + 1),
        ("A4", {"variant": {"name": "long", "size": 4, "words": LONG_WORDS}, "per_page": 6}, 2 + 1),
    ],
)
def test_in_a_browser_everything_fits(print_page, paper, keys, pages):
    page = page_of(12, title="W" * 60, **keys)
    uneven_rows, spills = json.loads(print_page(page + MEASURE, paper))
    assert uneven_rows <= 2  # pixels, from the thicker outer border
    assert spills == 0
    assert len(printed_pages()) == pages


@pytest.mark.slow
def test_each_game_of_a_book_has_one_page(print_page, client):
    games = [{"pattern": "line"}, {"pattern": "blackout", "variant": "uk90", "cards_each": 6}]
    quick = {"games": 20, "kernel": "numpy", "report": False, "client": client}
    pipeline.night(games, cards_each=3, books=2, output="night", **quick)
    print_page(Path("night/books.html").read_text("utf-8"), "Letter")
    headings = [re.search(r"The end|Book \d|sheet, game \d", text)[0] for text in printed_pages()]
    books = ["Book 1", "Book 1", "Book 2", "Book 2"]
    assert headings == ["The end", *books, "sheet, game 1", "sheet, game 2"]


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_long_report_on_paper_and_on_a_wide_screen(print_page, sweep, paper):
    patterns = ["line+double_line+blackout", "small_diamond+full_diamond", "four_corners+x", "kite"]
    found = sweep(pattern=patterns, cards=range(20, 30), games=20, kernel="numpy")
    page = report_files(found)["report.html"].decode()
    page = page.replace("<details>", "<details open>")
    page = re.sub("<meta http-equiv.*", "", page)  # it forbids the script that measures
    display = "getComputedStyle(document.querySelector('.past-paper tbody tr')).display"
    assert print_page(f"{page}<script>document.title = {display}</script>", paper) == "table-row"

    pages = printed_pages()
    with_means = [text for text in pages if re.search(r"±\s?\d", text)]
    assert len(with_means) > 2
    assert all(re.search(r"mean calls +exact mean .*over by", text) for text in with_means)
    assert re.search(r"\d%", pages[-1])  # the end of a table, so the footer is not alone
    assert "To repeat this run" in pages[-1]
