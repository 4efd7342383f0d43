"""Random decks survive every layout, and damage to a file is never passed over."""

import io
import json
from contextlib import suppress
from zipfile import ZipFile

import numpy as np
import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.formats.cards import read_cards
from pipeline.rules import InputError, Variant

VARIANTS = [
    Variant(5, 5, 5, 15),
    Variant(4, 4, 4, 20),
    Variant(3, 3, 3, 10),
    Variant(5, 5, 1, 40),
    Variant(3, 3, 1, 20),
    Variant(3, 5, 5, 15),
    Variant(5, 3, 3, 12),
    Variant(3, 4, 1, 30),
    Variant(7, 7, 7, 20),
]
flags = st.booleans()
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@st.composite
def decks(draw):
    """A variant and its cards, (card, row, column), with 0 in a centre that has no number."""
    variant = draw(st.sampled_from(VARIANTS))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    cards = np.empty((draw(st.integers(1, 7)), variant.cells), np.uint8)
    for card in cards:
        for pool in range(variant.pools):
            balls = rng.permutation(variant.balls_of(pool))
            card[pool :: variant.pools] = balls[: variant.cells // variant.pools]
    if variant.centre and draw(flags):
        cards[:, variant.centre] = 0
    return variant, cards.reshape(-1, variant.rows, variant.columns)


def written(grid, centre):
    """A grid as lists, with `centre` (a list, empty to leave it out) in place of 0."""
    return [[cell for n in line for cell in ([n] if n else centre)] for line in grid.tolist()]


def flat(lines):
    return [cell for line in lines for cell in line]


def table(draw, variant, cards, ids, centre):
    """Rows of cells, with one card a line or in blocks."""
    header = draw(flags)
    rows = [["Spring fête"], []] if draw(flags) else []
    if draw(flags):
        turn = np.transpose if (header or variant.pools > 1) and draw(flags) else np.asarray
        if header:
            names = [[f"{c}{r + 1}" for c in variant.letters] for r in range(variant.rows)]
            kept = turn(np.array(names))[turn(cards[0] > 0) | bool(centre)]
            rows.append(["Card ID"] * bool(ids) + kept.tolist())
        return rows + [
            ids[n : n + 1] + flat(written(turn(card), centre)) for n, card in enumerate(cards)
        ]
    turn = np.transpose if not header and variant.pools > 1 and draw(flags) else np.asarray
    gap = [[]] * draw(st.integers(0, 2))
    for n, card in enumerate(cards):
        rows += [[f"Card {id_}"] for id_ in ids[n : n + 1]]
        rows += [list(variant.letters)] * header + written(turn(card), centre) + gap
    return rows


def as_text(draw, variant, cards, ids):
    separator = draw(st.sampled_from([",", ";", "\t", "|", ", ", " ", "   "]))
    centres = [["FREE"], ["*"], [0], ["null"], []] + [[""]] * (separator.strip(" ") != "")
    rows = table(draw, variant, cards, ids, draw(st.sampled_from(centres)))
    cell = draw(st.sampled_from(["{}", '"{}"']))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    text = end.join(separator.join(map(cell.format, row)) for row in rows)
    return text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


def as_xlsx(draw, variant, cards, ids):
    book = openpyxl.Workbook()
    margin = [None] * draw(st.integers(0, 2))
    for row in table(draw, variant, cards, ids, [draw(st.sampled_from(["FREE", 0, None]))]):
        book.active.append(margin + row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_json(draw, variant, cards, ids):
    centre = draw(st.sampled_from([["FREE"], [0], [None], []]))
    turn = np.transpose if variant.pools > 1 and draw(flags) else np.asarray
    forms = [
        lambda card: written(turn(card), centre),
        lambda card: flat(written(turn(card), centre)),
        lambda card: dict(zip(variant.letters, written(card.T, centre), strict=True)),
        lambda card: {f"r{r}c{c}": int(n) for (r, c), n in np.ndenumerate(card)},
    ]
    found = list(map(draw(st.sampled_from(forms)), cards))
    if ids and draw(flags):
        found = dict(zip(ids, found, strict=True))
    elif ids:
        found = [{"id": id_, "numbers": card} for id_, card in zip(ids, found, strict=True)]
    document = {"title": "Spring", "cards": found} if draw(flags) else found
    return json.dumps(document, indent=draw(st.sampled_from([None, 2]))).encode()


@st.composite
def files(draw, writers=(as_text, as_text, as_json, as_json, as_xlsx)):
    variant, cards = draw(decks())
    template = draw(st.sampled_from(["", "A-{:03}", "{:04}"]))
    ids = [template.format(700 + n) for n in range(len(cards))] if template else []
    return variant, cards, ids, draw(st.sampled_from(writers))(draw, variant, cards, ids)


@settings(seeded, max_examples=400)
@given(files())
def test_a_deck_is_read_back(file):
    variant, cards, ids, data = file
    found = read_cards(data, "cards", variant)
    assert found.deck.numbers == cards.tobytes()
    assert list(found.ids) == (ids or [str(n + 1) for n in range(len(cards))])


def mangle(draw, content):
    scraps = st.sampled_from([b"", b"\n", b",", b'"', b"[", b"{}", b"[]", b"9", b"\x1b"])
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        stop = start + draw(st.integers(0, 40))
        content = content[:start] + draw(scraps | st.binary(max_size=4)) + content[stop:]
    return content


def assert_cards_or_a_message(content, variant):
    try:
        found = read_cards(content, "cards", variant)
        said = found.ids + found.warnings
    except InputError as error:
        said = [str(error)]
    assert all(text.isprintable() for text in said)


@seeded
@given(files([as_text, as_json]), st.data())
def test_mangled_text_gives_cards_or_a_message(file, data):
    variant, _, _, content = file
    variant = data.draw(st.just(variant) | st.sampled_from(VARIANTS))
    assert_cards_or_a_message(mangle(data.draw, content), variant)


@settings(seeded, max_examples=40)
@given(files([as_xlsx]), st.sampled_from(["worksheets/sheet1", "workbook", "styles"]), st.data())
def test_a_mangled_workbook_gives_cards_or_a_message(file, part, data):
    variant, _, _, content = file
    with ZipFile(io.BytesIO(content)) as old, ZipFile(mangled := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = old.read(name)
            new.writestr(name, mangle(data.draw, xml) if name == f"xl/{part}.xml" else xml)
    assert_cards_or_a_message(mangled.getvalue(), variant)


@seeded
@given(decks(), st.data())
def test_a_damaged_cell_never_changes_or_drops_a_card(deck, data):
    variant, cards = deck
    cards = np.tile(cards, (3, 1, 1))  # one or two cards cannot show which of them is the odd one
    rows = table(data.draw, variant, cards, [], ["FREE"])
    row = data.draw(st.sampled_from([row for row in rows if row and isinstance(row[0], int)]))
    at = data.draw(st.integers(0, len(row) - 1))
    row[at : at + 1] = data.draw(st.sampled_from([[], ["oops"], [999], [row[at]] * 2]))
    text = "\n".join(",".join(map(str, row)) for row in rows)
    with suppress(InputError):
        assert read_cards(text.encode(), "cards", variant).deck.numbers == cards.tobytes()


@seeded
@given(
    st.recursive(
        st.none() | flags | st.integers(0, 80) | st.text(max_size=2),
        lambda inner: (
            st.lists(inner, max_size=5)
            | st.dictionaries(st.sampled_from(["cards", "grid", "id", *"BIN"]), inner)
        ),
        max_leaves=15,
    )
)
def test_any_json_gives_cards_or_a_message(document):
    assert_cards_or_a_message(json.dumps([document]).encode(), Variant(3, 3, 3, 10))
    assert_cards_or_a_message(json.dumps({"cards": document}).encode(), Variant(3, 3, 3, 10))
