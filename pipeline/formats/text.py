"""Read a user's file as text, however it was saved."""

import math
import os
import re
from difflib import get_close_matches
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from ..rules import InputError

# If it may choose any encoding, charset_normalizer mistakes Windows-1252 for similar ones.
# Latin-1 fits any bytes, even the five that Windows-1252 lacks, so there is always a reading.
_NARROW = ["utf_8", "utf_16", "cp1252", "latin_1"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "latin_1"]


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


def decode(data: bytes) -> str:
    """Text with \\n line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    # The library expects prose. Without the infinite threshold it rejects a drawing as noise.
    readings = from_bytes(
        data,
        cp_isolation=_WIDE if b"\0" in data else _NARROW,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    text = str(max(readings, key=_plainness))
    if "\0" in text:
        raise InputError("is not a text file")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def without_fence(text: str) -> str:
    """Text without the ``` around it, as copied from a README or a chat. Lines keep their place."""
    fence = re.match(r"(\s*)```\w*", text)
    return fence[1] + text[fence.end() :].rstrip().removesuffix("```") if fence else text


def mixed_encodings(data: bytes) -> InputError | None:
    """What to say if a stray byte made `decode` garble the rest of a UTF-8 file."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        if b"\0" not in data and not data.decode(errors="ignore").isascii():
            return InputError(
                f"line {len(data[: error.start + 1].splitlines())} has a byte that is not UTF-8, "
                "so accents and signs may be garbled throughout",
                "retype that line and save as UTF-8",
            )
    return None


def _plainness(reading: CharsetMatch) -> tuple[float, bool]:
    """Rank a decoding by its share of ASCII. A wrong encoding gives less of that, or gives NULs."""
    text = str(reading)
    plain = len(text.encode("ascii", "ignore")) - 3 * text.count("\0")
    return plain / max(len(text), 1), reading.encoding == "utf_8"
