"""Text files read alike in every encoding, however short they are."""

import pytest

from pipeline.formats.text import decode, encoding_warnings, read_bytes
from pipeline.rules import InputError

WESTERN = [
    *("", "x", "xx", "x.", "X.X\n.X.\nX.X\n", "× ·\n· ×\n", "•••\n•..\n", "“Box”\nx.x\n"),
    *("cards: 3", "note: café", "é\n", "€5", "ÉÈÀ,1", "# coding: cp1252\nnote: Größe\n"),
    "1,2,3\n" * 2000 + "Œuvre – Noël\n" + "4,5,6\n" * 3000,
]
OTHER = ["■□■\n□■□\n", "❌⬜\n⬜❌\n", "title: 宾果\n", "Карта 1\n1 2 3", "🎉,1"]
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("text", WESTERN + OTHER, ids=lambda text: ascii(text[:12]))
def test_every_encoding_gives_the_same_text(text):
    saved = {f"marked {name}": f"\ufeff{text}".encode(name) for name in MARKED}
    saved["utf-8"] = text.encode()
    if text in WESTERN:
        saved["cp1252"] = text.encode("cp1252")
    if text in WESTERN and len(text.encode("ascii", "ignore")) > 4:  # less could be anything
        saved |= {name: text.encode(name) for name in ("utf-16-le", "utf-16-be")}
    assert {name: decode(data) for name, data in saved.items()} == dict.fromkeys(saved, text)


@pytest.mark.parametrize(
    ("text", "encoding", "as_read"),
    [
        ("cat\nкот\n", "cp1251", "êîò"),
        ("pes\nkočka, myš", "cp1250", "koèka"),
        ("Haus\n„Gruß“\n", "cp1252", "„Gruß“"),
        ("tea\ncafé", "cp1252", "café"),
    ],
)
def test_text_that_is_not_unicode_is_shown_as_read_until_its_encoding_is_named(
    text, encoding, as_read
):
    data = text.encode(encoding)
    [warning] = encoding_warnings(data, None)
    assert f"line 2 has {as_read!r}" in warning
    assert "encoding=" in warning
    assert (decode(data, encoding), encoding_warnings(data, encoding)) == (text, [])
    assert (decode(text.encode(), encoding), encoding_warnings(text.encode(), None)) == (text, [])


def test_a_stray_byte_in_utf_8_shows_what_it_garbles():
    [warning] = encoding_warnings("crème\n".encode() + b"caf\xe9\n", None)
    assert "line 1 has 'crÃ¨me'" in warning


def test_a_named_encoding_that_does_not_fit_is_refused():
    with pytest.raises(InputError, match="cannot be read as ascii"):
        decode(b"caf\xe9\n", "ascii")


def test_a_byte_that_windows_1252_lacks_spoils_nothing_else():
    assert decode(b"Gr\x81n\n1,2,3\n").endswith("n\n1,2,3\n")


def test_line_ends_and_marks_inside_joined_files():
    assert decode("a\r\n\ufeffb\rc\n\x1a".encode()) == "a\nb\nc\n"


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"1,2,3\0\n4,5,6", bytes(64)])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match="is not a text file"):
        decode(data)


def test_reading_stops_at_the_limit(tmp_path):
    (path := tmp_path / "cards.csv").write_bytes(bytes(2**20 + 1))
    assert len(read_bytes(path, 2**20 + 1)) == 2**20 + 1
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        read_bytes(path, 2**20)
    with pytest.raises(InputError, match=r"did you mean .*cards\.csv"):
        read_bytes(tmp_path / "card.csv", 2**20)
