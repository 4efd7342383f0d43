"""Read a user's file as text, however it was saved."""

import codecs
import os
from difflib import get_close_matches
from pathlib import Path

from ..rules import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, if it has at most `limit` bytes. Errors leave the name to the caller."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        beside = [each.name for each in path.parent.glob("*")] if os.path.isdir(path.parent) else []
        nearest = [] if path.name in beside else get_close_matches(path.name, beside, n=1)
        hint = f"; did you mean {str(path.with_name(nearest[0]))!r}?" if nearest else ""
        raise InputError(f"cannot be read: {error.strerror}{hint}") from None
    if len(data) > limit:
        raise InputError(f"is larger than the limit of {limit // 2**20} MB")
    return data


def decode(data: bytes) -> str:
    """Text with \\n line ends, from UTF-8, UTF-16, UTF-32 or else Windows-1252."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if encoding is None and max(even, odd) > len(data[:400]) / 4:
        encoding = "utf-16-be" if even > odd else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = data.decode(encoding or "cp1252", errors="replace")
    if "\0" in text:
        raise InputError("is not a text file")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
