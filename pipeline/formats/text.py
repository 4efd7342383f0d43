"""Read a user's file as text, however it was saved."""

import codecs
import os
import re
from difflib import get_close_matches
from pathlib import Path

from ..rules import InputError
from .values import quote, shown, text

_UNICODE = [
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
]
_USUAL_ENCODING = "cp1252"
_OTHER_ENCODINGS = "encoding=cp1250 (Central European) or cp1251 (Cyrillic)"
_UNUSUAL_WORD = re.compile(r"[^\s,;|\"]{0,20}[^\s\0-\x7f][^\s,;|\"]{0,20}")


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, if it has at most `limit` bytes. Errors leave the name to the caller."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        beside = [each.name for each in path.parent.glob("*")] if os.path.isdir(path.parent) else []
        nearest = [] if path.name in beside else get_close_matches(path.name, beside, n=1)
        hint = f"did you mean {str(path.with_name(nearest[0]))!r}?" if nearest else ""
        raise InputError(f"cannot be read: {error.strerror}", hint) from None
    if len(data) > limit:
        raise InputError(f"is larger than the limit of {limit // 2**20} MB")
    return data


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text with \\n line ends. What is not Unicode is read in `encoding`, or as Windows-1252."""
    known = _unicode_encoding(data) or encoding
    try:
        text = data.decode(known or _USUAL_ENCODING, "strict" if known else "replace")
    except UnicodeError:
        raise InputError(
            f"cannot be read as {known}", "save it as UTF-8, or name its encoding with encoding="
        ) from None
    if "\0" in text:
        raise InputError("is not a text file")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def encoding_warnings(data: bytes, encoding: str | None) -> list[str]:
    """Almost any bytes pass for Windows-1252, so only the user can tell whether they are that."""
    if encoding or _unicode_encoding(data):
        return []
    text = decode(data)
    if (word := _UNUSUAL_WORD.search(text)) is None:
        return []
    line = text.count("\n", 0, word.start()) + 1
    return [
        f"is not Unicode, and was read as Windows-1252, so line {line} has {quote(word[0])}; "
        f"if that is wrong, save it as UTF-8 or add, say, {_OTHER_ENCODINGS}"
    ]


def encoding_name(key: str, value: object) -> str:
    """Python's name for an encoding of text."""
    name = text(key, value)
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{key}={shown(name)} is not known", f"try {_OTHER_ENCODINGS}") from None
    return codecs.lookup(name).name


def without_fence(text: str) -> str:
    """Text without the ``` around it, as copied from a README or a chat. Lines keep their place."""
    fence = re.match(r"(\s*)```\w*", text)
    return fence[1] + text[fence.end() :].rstrip().removesuffix("```") if fence else text


def _unicode_encoding(data: bytes) -> str | None:
    import chardet  # which is slow to import, and only users' files need it

    whole = data + data[:4]  # chardet would forgive a last é, as UTF-8 that was cut short
    return chardet.detect(
        whole, max_bytes=len(whole) + 1, include_encodings=_UNICODE, no_match_encoding=None
    )["encoding"]
