"""Read the balls that have been called, as people note them down."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from io import StringIO
from itertools import chain
from pathlib import Path

from ..rules import InputError, Variant
from ..support.logs import RunLogger
from .text import decode, read_bytes, to_unicode
from .values import blaming, shown, spell
from .words import as_word, loosely

log = RunLogger(__name__)

_MAX_BYTES = 2**20
_ONLY_BALLS = "leave out the numbers of the calls, or put each ball on a line of its own"
# As in "Drawn: B 12". Other labels are refused, since "Not called:" must not pass for one.
_LABEL = re.compile(r"^[^\w\n]*((balls?|numbers?|drawn|called|calls?) ?)+:", re.I | re.MULTILINE)
_BALL = re.compile(r"(?:([^\W\d_])[ -]?)?(\d{1,9})(?:\.0)?")  # 7, B7, B-7, and a workbook's 7.0


def read_calls(called: object, variant: Variant, encoding: str | None = None) -> tuple[int, ...]:
    """The balls in a text, in the file that it names, or in a list. A list names no file."""
    if hasattr(called, "__array__"):
        called = called.__array__().tolist()
    if isinstance(called, os.PathLike) or (isinstance(called, str) and _is_file(called, variant)):
        path = Path(os.path.expanduser(called))
        with blaming(f"called={path}"):
            # A wrong guess at the encoding can do no harm here, since each call must be a ball.
            content, note, _ = to_unicode(read_bytes(path, _MAX_BYTES), encoding)
            if note:
                log.info(f"note: {path} {note}")
            return _balls(_split(decode(content), variant), variant)
    if isinstance(called, str) or not isinstance(called, Iterable):
        return _balls(_split(spell(called), variant), variant)
    return _balls(map(spell, called), variant)


def as_typed(balls: Iterable[int], variant: Variant) -> str:
    """A text that `read_calls` takes back."""
    names = [variant.name_of(ball) for ball in balls]
    line = StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def _is_file(text: str, variant: Variant) -> bool:
    if as_word(text) in variant.words:
        return False
    return os.path.isfile(os.path.expanduser(text)) or bool(re.search(r"\.(txt|csv|tsv)$", text))


def _split(text: str, variant: Variant) -> Iterator[str]:
    """Numbers are parted by commas or spaces, and words by commas or the ends of lines."""
    if not variant.words:
        text = _LABEL.sub("", text)
        text = re.sub(r"(?<![^\W_])([^\W\d_]) (?=\d)", r"\1", text)  # B 7 is one ball
        lines = [re.findall(r"""[^\s,;\[\]"']+""", line) for line in text.split("\n")]
        firsts = [names[0] for names in lines if len(names) > 1]
        if len(firsts) > 1 and firsts == [str(n + 1) for n in range(len(firsts))]:
            raise InputError("its lines begin 1, 2 and so on, which may not be balls", _ONLY_BALLS)
        yield from chain.from_iterable(lines)
        return
    known = set(map(loosely, variant.words))
    for line in text.split("\n"):
        if loosely(as_word(line)) in known:  # it may have commas of its own
            yield line
        elif len(line) > csv.field_size_limit():
            raise InputError(f"{shown(line)!r} is too long to be a list of calls")
        else:
            cells = next(csv.reader([line.replace("\r", " ")], skipinitialspace=True))
            yield from filter(str.strip, cells)


def _balls(names: Iterable[str], variant: Variant) -> tuple[int, ...]:
    balls = []
    for call, name in enumerate(names, 1):
        with blaming(f"call {call}"):
            if call > variant.balls:
                raise InputError(f"there are only {variant.balls} balls")
            balls.append(ball_named(name, variant))
    return tuple(balls)


def ball_named(name: str, variant: Variant) -> int:
    return _word(name, variant) if variant.words else _number(name, variant)


def _number(name: str, variant: Variant) -> int:
    found = _BALL.fullmatch(name.strip())
    if not found:
        raise InputError(
            f"{shown(name)!r} is not a ball",
            f"write only balls from 1 to {variant.balls}, as in 12, 27, 9",
        )
    letter, ball = (found[1] or "").upper(), int(found[2])
    if letter and variant.pools == 1:
        raise InputError(f"{name} has a letter, and these balls have none", f"write {ball}")
    if letter and 1 <= ball <= variant.balls:
        own = variant.letters[(ball - 1) // variant.pool_size]
        if letter != own:
            raise InputError(
                f"there is no ball {name}, as {ball} is in column {own}",
                f"did you mean {own}{ball}?",
            )
    return ball


def _word(name: str, variant: Variant) -> int:
    word, words = as_word(name), [variant.name_of(ball + 1) for ball in range(variant.balls)]
    if word in words:
        return words.index(word) + 1
    alike = [each for each in words if loosely(each) == loosely(word)]
    if len(alike) == 1:
        return words.index(alike[0]) + 1
    nearest = alike or get_close_matches(word, words, n=1)
    raise InputError(
        f"{shown(word)!r} is not one of the {len(words)} words",
        f"did you mean {nearest[0]!r}?"
        if nearest
        else "if it is on no card, give the caller's whole list as variant.words=FILE",
        plain_fix=None if nearest else "",
    )
