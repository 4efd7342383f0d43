"""The size of type at which a word or phrase fits its cell. All lengths are in millimetres."""

import unicodedata
from functools import cache
from math import ceil

LINE_HEIGHT = 1.15  # in ems, as in paper.html.jinja
_SMALLEST_WHOLE = 2.2  # about 6 points; rather than go below it, a word is split over lines
_SPLIT = 2.8  # the size for such a word
_STEP = 0.96

# Widths in ems that Arial, Helvetica and Liberation Sans do not exceed. Accents add nothing.
_WIDTHS = {
    " !',./:;I[\\]fijlt|": 0.29,
    '"()*-`r{}': 0.4,
    "Jcksvxyz": 0.51,
    "#$0123456789?L_abdeghnopqu": 0.57,
    "&+<=>ABEFKPSTVXYZ^~": 0.68,
    "CDGHNOQRUw": 0.79,
    "Mmжмфшщъыюφψω": 0.85,
    "æœљњ": 0.95,
}
_OTHER_LETTER = 1.03
_BY_CATEGORY = {"Ll": 0.65, "So": 1.4}  # other small letters, as of Greek; emoji and symbols


def type_size(text: str, width: float, height: float, largest: float) -> float:
    """The largest size, up to `largest`, at which `text` wraps to fit the box."""
    words = [sum(map(_width, word)) for word in text.split(" ")]
    whole = width / max(*words, 1)
    size = min(largest, whole if whole >= _SMALLEST_WHOLE else _SPLIT)
    while _lines(words, width / size) * LINE_HEIGHT * size > height:
        size *= _STEP
    return size


def _lines(words: list[float], room: float) -> int:
    """How many lines words of these widths take, with `room` ems on each."""
    lines, left = 0, 0.0
    for word in words:
        if word + _width(" ") <= left:
            left -= word + _width(" ")
        elif word <= room * (1 + 1e-9):
            lines, left = lines + 1, room - word
        else:  # it is split anywhere, which may waste a letter's width on each line
            lines, left = lines + ceil(word / max(room - _OTHER_LETTER, 0.1)), 0.0
    return lines


@cache
def _width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0.0
    plain = unicodedata.normalize("NFD", character)[0]
    other = _BY_CATEGORY.get(unicodedata.category(character), _OTHER_LETTER)
    return next((width for letters, width in _WIDTHS.items() if plain in letters), other)
