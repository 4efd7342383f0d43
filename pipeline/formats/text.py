"""Read a user's file as text, however it was saved."""

import codecs
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ..rules import BadFile, InputError, Problem
from .values import quote, shown, text

_UNICODE = [
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
]
# Left to choose among all encodings, the library takes € for a letter of a DOS code page.
_WINDOWS = ["cp874", "cp932", "gb18030", "cp949", "cp950", *(f"cp{n}" for n in range(1250, 1259))]
_LEAST_CONFIDENCE = 0.005  # short lists of words score 0.02 or more, and mere signs 0.003 or less
_USUAL_ENCODINGS = "encoding=cp1252 (Western), cp1250 (Central European) or cp1251 (Cyrillic)"
_TOO_LITTLE = "is not Unicode, and has too few words to show its encoding"
_UNUSUAL_WORD = re.compile(r"[^\s,;|\"]{0,20}[^\s\0-\x7f][^\s,;|\"]{0,20}")


class Recoded(NamedTuple):
    """A file's content in Unicode, and what to tell the user if its encoding had to be detected."""

    content: bytes
    note: Problem | None = None
    doubt: InputError | None = None  # if the library had too little text to go on


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, if it has at most `limit` bytes. Errors leave the name to the caller."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        beside = [each.name for each in path.parent.glob("*")] if os.path.isdir(path.parent) else []
        nearest = [] if path.name in beside else get_close_matches(path.name, beside, n=1)
        hint = f"did you mean {str(path.with_name(nearest[0]))!r}?" if nearest else ""
        raise BadFile(f"cannot be read: {error.strerror}", hint) from None
    if len(data) > limit:
        raise BadFile(f"is larger than the limit of {limit // 2**20} MB")
    return data


def to_unicode(data: bytes, encoding: str | None = None, errors: str = "strict") -> Recoded:
    """Text that is not Unicode, as UTF-8. Other content stays as it is, for `decode` to judge."""
    detected, is_sure = _detect(data)
    if detected in _UNICODE or not (encoding or detected):
        return Recoded(data)
    text = _decoded(data, encoding or detected, errors)
    if encoding or (word := _UNUSUAL_WORD.search(text)) is None:
        return Recoded(text.encode())
    read_as = f"was read as {detected}, as in {quote(word[0])}"
    note = BadFile(read_as, "if that is wrong, set encoding=", plain_fix="")
    return Recoded(text.encode(), note, None if is_sure else _unknown_encoding(_TOO_LITTLE))


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text with \\n line ends. `encoding` is that of text which is not Unicode."""
    detected, is_sure = _detect(data)
    text = _decoded(data, detected if detected in _UNICODE else encoding or detected)
    if not (is_sure or encoding or text.isascii()):
        raise _unknown_encoding(_TOO_LITTLE)
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _detect(data: bytes) -> tuple[str, bool]:
    """The library's name for the encoding, or "", and whether it had enough text to go on."""
    import chardet  # which is slow to import, and only users' files need it

    found = chardet.detect(
        data.rstrip(b"\x1a"),  # DOS programs end a file with this
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + _WINDOWS,
        no_match_encoding=None,
        compat_names=False,
    )
    name = found["encoding"] or ""
    return name, name in _UNICODE or found["confidence"] >= _LEAST_CONFIDENCE


def _decoded(data: bytes, encoding: str, errors: str = "strict") -> str:
    try:
        if not encoding or "\0" in (text := data.decode(encoding, errors)):
            raise BadFile("is not a text file", "save it as text in UTF-8")
    except UnicodeError:
        raise _unknown_encoding(f"cannot be read as {encoding}") from None
    return text


def _unknown_encoding(fault: str) -> BadFile:
    fix = "save it as UTF-8"
    return BadFile(fault, f"{fix}, or add {_USUAL_ENCODINGS}", plain_fix=fix)


def encoding_name(key: str, value: object) -> str:
    """Python's name for an encoding of text."""
    name = text(key, value)
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{key}={shown(name)} is not known", f"try {_USUAL_ENCODINGS}") from None
    return codecs.lookup(name).name


def without_fence(text: str) -> str:
    """Text without the ``` around it, as copied from a README or a chat. Lines keep their place."""
    fence = re.match(r"(\s*)```\w*", text)
    return fence[1] + text[fence.end() :].rstrip().removesuffix("```") if fence else text
