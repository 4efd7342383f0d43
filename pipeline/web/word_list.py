"""The words for a set of cards. A file is read into the form's box, where it can be put right."""

from ..formats.table import reading_warnings
from ..formats.word_lists import read_words
from .form import Form

FILE = "words.txt"


def take_upload(form: Form) -> None:
    if upload := form.upload("words_file"):
        with form.blaming("words_file", "The file"):
            form["words"] = "\n".join(read_words(upload.content, upload.suffix))
        form["edit"] = "words"  # so that they are seen before they are printed
        if reading_warnings(upload.content):
            form.notes["words_file"] = (
                "The file does not say what alphabet it is in. If these words look wrong, copy "
                "them from the file and paste them here."
            )


def content(form: Form) -> bytes:
    return form["words"].encode()


def words_in(form: Form) -> tuple[str, ...]:
    with form.blaming("words", "The list"):
        return read_words(content(form), ".txt")
