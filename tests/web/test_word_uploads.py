"""What an uploaded list of words becomes in the form's box, and what the page says of it."""

import pytest

from pipeline.formats.text import decode
from pipeline.rules import InputError
from pipeline.web.plain_words import in_plain_words, notes_on_upload


@pytest.mark.slow
def test_sums_with_their_answers_become_a_table(server):
    body = server.upload("/cards", "words_file", "7 x 8 = 56\n3 x 3 = 9").body
    assert b"7 x 8\t56\n3 x 3\t9" in body


def test_the_encoding_of_an_upload_is_named_without_a_key():
    said = notes_on_upload("\n".join(["кот", "пёс", "дом", "лес"]).encode("cp1251"))
    assert said == "The file was read as cp1251, as in 'кот'."


def test_an_unknown_encoding_gets_advice_that_the_page_can_take():
    with pytest.raises(InputError) as refusal:
        decode("½\n¼\n¾\n".encode("cp1252"))
    assert in_plain_words(refusal.value).endswith("Save it as UTF-8.")
