"""Text files read alike in every encoding, however short they are."""

from pathlib import Path

import pytest
from files import write

from pipeline.config.assemble import make_plan, plan_and_maker
from pipeline.formats.text import decode, read_bytes, to_unicode
from pipeline.rules import InputError
from pipeline.verbs import VERBS

WESTERN = [
    *("", "x", "xx", "x.", "X.X\n.X.\nX.X\n", "× ·\n· ×\n", "•••\n•..\n", "“Box”\nx.x\n"),
    *("cards: 3", "note: café", "é\n", "€5", "ÉÈÀ,1", "# coding: cp1252\nnote: Größe\n"),
    "1,2,3\n" * 2000 + "Œuvre – Noël\n" + "4,5,6\n" * 3000,
]
WORDS = ["variant=classroom", "variant.size=2", "variant.words=words.txt"]
OTHER = ["■□■\n□■□\n", "❌⬜\n⬜❌\n", "title: 宾果\n", "Карта 1\n1 2 3", "🎉,1"]
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("text", WESTERN + OTHER, ids=lambda text: ascii(text[:12]))
def test_every_encoding_gives_the_same_text(text):
    saved = {f"marked {name}": f"\ufeff{text}".encode(name) for name in MARKED}
    saved["utf-8"] = text.encode()
    if text in WESTERN:
        assert decode(text.encode("cp1252"), "cp1252") == text
    if text in WESTERN and len(text.encode("ascii", "ignore")) > 4:  # less could be anything
        saved |= {name: text.encode(name) for name in ("utf-16-le", "utf-16-be")}
    assert {name: decode(data) for name, data in saved.items()} == dict.fromkeys(saved, text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("élève fenêtre école garçon hôpital forêt", "cp1252"),
        ("otter heron café badger wren", "cp1252"),
        ("kočka pes myš kůň žába pták", "cp1250"),
        ("кот пёс дом лес мир", "cp1251"),
        ("γάτα σκύλος σπίτι νερό", "cp1253"),
        ("ねこ いぬ 魚 学校 りんご", "cp932"),
    ],
    ids=lambda value: ascii(value[:6]),
)
def test_the_encoding_is_detected_and_named(text, encoding):
    content, note, doubt = to_unicode(text.encode(encoding))
    assert (content, doubt, decode(text.encode(encoding))) == (text.encode(), None, text)
    assert f"was read as {encoding}" in str(note)
    assert to_unicode(text.encode(encoding), encoding) == (content, None, None)
    assert to_unicode(content, encoding) == (content, None, None)


def words_in(plan):
    return plan.points[0].scenario.game.variant.words


def test_signs_alone_do_not_show_their_encoding():
    write("words.txt", "½\n¼\n¾\n1\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"words\.txt: is not Unicode.*add encoding=cp1252"):
        make_plan(WORDS)
    assert words_in(make_plan([*WORDS, "encoding=cp1252"])) == ("½", "¼", "¾", "1")


@pytest.mark.parametrize("verb", ["sweep", "deal"])
def test_a_named_encoding_reaches_lists_decks_and_the_config_that_names_it(verb):
    write("words.txt", "кот\nдом\nлес\nсад".encode("koi8-r"))
    write("deck.csv", "B1,I1,B2,I2\nсад,лес,дом,кот".encode("koi8-r"))
    write("own/config.yaml", "note: урок\nencoding: KOI8-R".encode("koi8-r"))
    plan, _ = plan_and_maker(VERBS[verb].read((), [*WORDS, "deck=deck.csv"], {}, Path("own")))
    assert words_in(plan) == ("кот", "дом", "лес", "сад")
    assert (plan.warnings, plan.config["encoding"]) == ((), "koi8-r")
    assert plan.settings.note == ("урок" if verb == "sweep" else None)
    with pytest.raises(InputError, match="encoding=hex is not known"):
        VERBS[verb].read((), ["encoding=hex"], {})


def test_a_deck_of_numbers_needs_its_encoding_only_for_its_ids():
    keys = ["variant=classroom", "variant.size=2", "deck=deck.csv"]
    rows = "\n".join(f"{{0}}{n},{21 - n},30,31,32" for n in range(1, 20))
    write("deck.csv", ("½ ×\n" + rows.format("#")).encode("cp1252"))
    assert make_plan(keys).points[0].card_ids[0] == "#1"
    write("deck.csv", rows.format("½").encode("cp1252"))
    with pytest.raises(InputError, match="too few words to show its encoding"):
        make_plan(keys)


def test_a_run_repeats_whatever_the_library_guesses_later(cli, caplog):
    caplog.set_level("INFO", "pipeline")
    write("words.txt", "кот\nпёс\nдом\nлес".encode("cp1251"))
    cli(*WORDS, "games=0", "report=false", "output=run")
    [note] = [record for record in caplog.records if "cp1251, as in 'кот'" in record.message]
    assert note.levelname == "INFO"
    assert Path("run/inputs/variant.words/words.txt").read_bytes() == "кот\nпёс\nдом\nлес".encode()
    assert words_in(make_plan(config_dir=Path("run"))) == ("кот", "пёс", "дом", "лес")


@pytest.mark.parametrize(
    ("stored", "words"),
    [
        ("½\n¼\n¾\n1".encode("cp1252"), ("½", "¼", "¾", "1")),
        ("кот\nдом\nлес\nсад".encode("cp1251"), ("êîò", "äîì", "ëåñ", "ñàä")),
        (b"a\nb\nc\nGr\x81n", ("a", "b", "c", "Gr\ufffdn")),
        (b"c(\nelm\noak\n)", ("c(", "elm", "oak", ")")),
    ],
    ids=["signs", "misread", "stray byte", "now refused"],
)
def test_a_released_run_repeats_with_the_words_that_it_had(stored, words):
    write("run/inputs/variant.words/words.txt", stored)
    keys = [
        "variant: classroom",
        "variant.size: 2",
        "variant.words: inputs/variant.words/words.txt",
    ]
    write("run/config.yaml", "\n".join(["# To repeat this run", "format_version: 1", *keys]))
    assert words_in(make_plan(config_dir=Path("run"))) == words
    write("words.txt", "кот\nдом\nлес\nсад".encode("cp1251"))
    assert words_in(make_plan(WORDS, config_dir=Path("run")))[0] == "кот"


def test_a_named_encoding_that_does_not_fit_is_refused():
    with pytest.raises(InputError, match="cannot be read as ascii"):
        decode(b"caf\xe9\n", "ascii")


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
