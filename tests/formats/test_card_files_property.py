"""Random decks survive every layout, and damage to a file is never passed over."""

import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline.config.choices.catalog import Catalog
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
    centres = [["FREE"], ["*"], [0], ["null"], ["LIBRE"], []] + [[""]] * (
        separator.strip(" ") != ""
    )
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
    centre = draw(st.sampled_from([["FREE"], ["Joker"], [0], [None], []]))
    turn = np.transpose if variant.pools > 1 and draw(flags) else np.asarray
    forms = [
        lambda card: written(turn(card), centre),
        lambda card: flat(written(turn(card), centre)),
        lambda card: dict(zip(variant.letters, written(card.T, centre), strict=True)),
        lambda card: {f"r{r}c{c}": int(n) for (r, c), n in np.ndenumerate(card)},
        lambda card: dict(enumerate(written(card, centre))),
        lambda card: {f"col{c}": line for c, line in enumerate(written(card.T, centre), 1)},
    ]
    found = list(map(draw(st.sampled_from(forms)), cards))
    if ids and draw(flags):
        found = dict(zip(ids, found, strict=True))
    elif ids:
        key = draw(st.sampled_from(["id", "title", "code"] if len(ids) > 1 else ["id"]))
        found = [{key: id_, "numbers": card} for id_, card in zip(ids, found, strict=True)]
    document = {"title": "Spring", "cards": found} if draw(flags) else found
    return json.dumps(document, indent=draw(st.sampled_from([None, 2]))).encode()


def as_bands(draw, variant, cards, ids):
    """Cards side by side, with an empty column between them."""
    across, lettered = draw(st.integers(2, 5)), draw(flags)
    centre = [draw(st.sampled_from(["FREE", "LIBRE", ""]))]
    separator = draw(st.sampled_from([",", "\t"]))
    if centre != [""] and min(across, len(cards)) != variant.rows and draw(flags):
        separator = " "
    panels = [
        [[f"Card {id_}"] + [""] * (variant.columns - 1) for id_ in ids[n : n + 1]]
        + ([list(variant.letters)] if lettered else [])
        + written(card, centre)
        for n, card in enumerate(cards)
    ]
    rows, gap = [], [[]] * draw(st.integers(0, 1))
    for first in range(0, len(panels), across):
        band = zip(*panels[first : first + across], strict=True)
        rows += [flat([*part, ""] for part in parts) for parts in band] + gap
    return "\n".join(separator.join(map(str, row)) for row in rows).encode()


def as_labelled_lines(draw, variant, cards, ids):
    """Lines with an id first, as JSON lists or as text with a label and a colon or a long note."""
    lines = [flat(written(card, ["FREE"])) for card in cards]
    ids = ids or [str(n + 1) for n in range(len(cards))]
    if draw(flags):
        return json.dumps([[id_, *line] for id_, line in zip(ids, lines, strict=True)]).encode()
    form = draw(st.sampled_from(["{}:{}", "{},T4,Round 1: {}", '{},{},"sold,\nto table 4"']))
    cells = [",".join(map(str, line)) for line in lines]
    return "\n".join(map(form.format, ids, cells)).encode()


@st.composite
def files(draw, writers=(as_text, as_text, as_json, as_json, as_xlsx)):
    variant, cards = draw(decks())
    template = draw(st.sampled_from(["", "A-{:03}", "{:04}"]))
    ids = [template.format(700 + n) for n in range(len(cards))] if template else []
    return variant, cards, ids, draw(st.sampled_from(writers))(draw, variant, cards, ids)


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(files())
def test_a_deck_is_read_back(file):
    variant, cards, ids, data = file
    Path("cards").write_bytes(data)
    found = Catalog().choose("deck", "cards").cards(variant)
    assert found.deck.numbers == cards.tobytes()
    assert list(found.ids) == (ids or [str(n + 1) for n in range(len(cards))])


@pytest.mark.slow
@seeded
@given(files([as_bands, as_labelled_lines]))
def test_cards_side_by_side_or_after_a_label_are_read_back(file):
    variant, cards, ids, data = file
    # Where any ball fits any cell, "1:12" may be the id of a card that leaves out its centre.
    assume(variant.has_column_ranges or not variant.centre or b":" not in data)
    found = read_cards(data, "cards", variant)
    assert found.deck.numbers == cards.tobytes()
    assert list(found.ids) == (ids or [str(n + 1) for n in range(len(cards))])


@settings(seeded, max_examples=60)
@given(decks(), st.integers(0, 99), st.sampled_from(", "))
def test_calls_before_the_cards_are_reported(deck, seed, separator):
    variant, cards = deck
    calls = np.random.default_rng(seed).permutation(variant.balls) + 1
    grids = (" ".join(map(str, row)) for card in cards for row in written(card, ["*"]))
    text = "\n".join([separator.join(map(str, calls)), *grids])
    found = read_cards(text.encode(), "cards", variant)
    assert found.deck.numbers == cards.tobytes()
    assert "looks like a list of calls" in found.warnings[0]


def mangle(draw, content):
    """`content` with one stretch of up to 12 bytes replaced by a scrap."""
    scraps = st.sampled_from([b"", b"\n", b",", b'"', b"[", b"{}", b"[]", b"9", b"\x1b"])
    start = draw(st.integers(0, len(content)))
    stop = start + draw(st.integers(0, 12))
    return content[:start] + draw(scraps | st.binary(max_size=4)) + content[stop:]


def read_or_refuse(content, variant):
    """The cards, or None after a refusal. Whatever is said must be fit to show to a user."""
    try:
        found = read_cards(content, "cards", variant)
    except InputError as error:
        message = str(error)
    else:
        assert len(set(found.ids)) == len(found.ids) == len(found.deck)
        assert all(text.isprintable() for text in found.ids + found.warnings)
        return found
    assert re.fullmatch(r"cards: (is not a text file|.{10,300}; .{6,200})", message)
    assert message.isprintable()
    return None


def assert_other_cards_survive(content, variant, cards):
    """One short stretch of damage can reach two cards. The rest are read as they were written."""
    if found := read_or_refuse(content, variant):
        written_cards, read = (
            {card.tobytes() for card in each} for each in (cards, found.deck.cards)
        )
        assert len(read - written_cards) <= 2
        assert len(written_cards - read) <= 2
        assert len(found.deck) == len(cards) or found.warnings


@pytest.mark.slow
@seeded
@given(files([as_text, as_json, as_bands, as_labelled_lines]), st.data())
def test_mangled_text_is_refused_or_keeps_its_other_cards(file, data):
    variant, cards, _, content = file
    assert_other_cards_survive(mangle(data.draw, content), variant, cards)


@settings(seeded, max_examples=40)
@given(files([as_xlsx]), st.sampled_from(["worksheets/sheet1", "workbook", "styles"]), st.data())
def test_a_mangled_workbook_is_refused_or_keeps_its_other_cards(file, part, data):
    variant, cards, _, content = file
    with ZipFile(io.BytesIO(content)) as old, ZipFile(mangled := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = old.read(name)
            new.writestr(name, mangle(data.draw, xml) if name == f"xl/{part}.xml" else xml)
    assert_other_cards_survive(mangled.getvalue(), variant, cards)


@pytest.mark.slow
@seeded
@given(decks(), st.data())
def test_a_damaged_cell_is_refused_with_its_card(deck, data):
    variant, cards = deck
    cards = np.tile(cards, (3, 1, 1))  # one or two cards cannot show which of them is the odd one
    rows = table(data.draw, variant, cards, [], ["FREE"])
    numbers = [(row, at) for row in rows for at, cell in enumerate(row) if isinstance(cell, int)]
    chosen = data.draw(st.integers(0, len(numbers) - 1))
    card = chosen // (len(numbers) // len(cards))
    row, at = numbers[chosen]
    damage = data.draw(st.sampled_from([[], ["oops"], [999], [row[at]] * 2]))
    row[at : at + 1] = damage
    text = "\n".join(",".join(map(str, row)) for row in rows)
    cause = f"has '?{damage[0]}" if len(damage) == 1 else "(has|is) .*(cell|row)"
    with pytest.raises(InputError, match=rf"card {card + 1} \(line \d+\) {cause}"):
        read_cards(text.encode(), "cards", variant)


@pytest.mark.slow
@seeded
@given(
    st.recursive(
        st.none() | flags | st.integers(0, 80) | st.text(max_size=2),
        lambda inner: (
            st.lists(inner, max_size=5)
            | st.dictionaries(st.sampled_from(["cards", "grid", "id", *"BIN"]), inner)
        ),
        max_leaves=7,
    )
)
def test_json_with_too_few_values_for_a_card_is_refused(document):
    for whole in ([document], {"cards": document}):
        assert read_or_refuse(json.dumps(whole).encode(), Variant(3, 3, 3, 10)) is None
