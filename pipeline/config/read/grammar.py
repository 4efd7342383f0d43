"""Turn a key's value as written, such as 1,5,10 or range(1,11), into the list of its values."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ...formats.python_values import as_file, is_written_out
from ...formats.values import canonical, check_digits, shown, spell
from ...plan.keys import FILE_KEYS
from ...plan.plan import MAX_POINTS
from ...rules import InputError
from ..choices.catalog import Catalog

_FUNCTION = r"(?:range|geomspace|glob|choice|sort|shuffle|tag|interval|int|float|str|bool) *\("
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_NEEDS_HYDRA = re.compile(rf"[\[{{]|(?:[^'\"]*,)? *{_FUNCTION}")
# Hydra would reject the accents of an ordinary name, and read 007 as 7, so lists are split here.
_ITEM = re.compile(rf"\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)\s*(?:,|$)")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})*,0\d\d(,\d{3})*")
_ONE_AMOUNT = re.compile(r"\D{1,4}\d{1,3}(,\d{3})+(\.\d\d)?|\d+,\d+ ?[^\d,]{1,4}")  # with one sign


def split(key: str, text: str, catalog: Catalog) -> list[Any]:
    """The values in `text`, which is in Hydra's grammar."""
    if not text.strip():
        raise InputError(f"{key}= needs a value")
    if _THOUSANDS.fullmatch(text) or (key in ("price", "costs") and _ONE_AMOUNT.fullmatch(text)):
        raise InputError(
            f"{key}={text} would sweep over {text.count(',') + 1} values, as commas make a list",
            f"write {key}={re.sub(r',(?=[0-9]{3})', '', text).replace(',', '.')}",
        )
    if text.count(",") >= MAX_POINTS:
        raise _too_many(key, text)
    if _NEEDS_HYDRA.match(text):
        _refuse_repeated_keys(key, text)
        return listed(key, _ask_hydra(key, text, catalog), text)
    if key == "pattern":  # in "line, then blackout", the comma makes no list
        text = re.sub(r"(?i),\s*or(\s+else)?\s", " or else ", text)
        text = re.sub(r"(?i),(?=\s*(then|and)\s)", " ", text)
    items = [item.strip() for item in _ITEM.findall(f"{text},")[:-1]]
    if not all(items):
        raise InputError(f"{key}={shown(text)} cannot be read", "it has a comma too many")
    return [unquote(key, item, catalog) for item in items]


def unquote(key: str, text: str, catalog: Catalog) -> Any:
    return _ask_hydra(key, text, catalog) if re.fullmatch(_QUOTED, text) else text


def listed(key: str, value: Any, written: str = "") -> list[Any]:
    """One value or many as a list, refusing a huge sweep without expanding it."""
    if key in FILE_KEYS and is_written_out(key, value):
        return [value]
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    is_one = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    values = [value] if is_one else list(islice(value, MAX_POINTS + 1))
    if len(values) > MAX_POINTS:
        raise _too_many(key, written or value)
    for each in values:
        check_digits(each)
    return values


def as_override(key: str, value: Any) -> str:
    """A Python value as key=value text. Rules that are given as values are named by their file."""
    if isinstance(value, str) and not is_written_out(key, value):
        return f"{key}={value}"
    return f"{key}={','.join(_word(key, each) for each in listed(key, value)) or '[]'}"


def _word(key: str, value: Any, nested: bool = False) -> str:
    if key in FILE_KEYS and is_written_out(key, value):
        value = f"inputs/{key}/{as_file(key, value)[0]}"
    elif isinstance(value, Mapping):
        pairs = (f"{name}:{_word(name, each, nested=True)}" for name, each in value.items())
        return f"{{{','.join(pairs)}}}"
    elif isinstance(value, Iterable) and not isinstance(value, str):
        return f"[{','.join(_word(key, each, nested=True) for each in value)}]"
    word = spell(value)
    if re.fullmatch(r"[\w./+-]+", word, re.ASCII if nested else re.UNICODE):
        return word
    return '"' + re.sub(r'(\\*)("|$)', lambda end: end[1] * 2 + (end[2] and '\\"'), word) + '"'


def _ask_hydra(key: str, text: str, catalog: Catalog) -> Any:
    from .hydra_adapter import parse_value

    try:
        return parse_value(text, partial(catalog.matching, key))
    except InputError as error:
        raise error.after(f"{key}={shown(text)} ") from None


def _refuse_repeated_keys(key: str, text: str) -> None:
    """Refuse a mapping that has a key twice, since Hydra would silently keep only the last."""
    for entry in re.findall(r"\{[^{}]*\}", re.sub(_QUOTED, "", text)):
        names = Counter(map(canonical, re.findall(r"[{,]\s*([\w.-]+)\s*:", entry)))
        for name, count in names.items():
            if count > 1:
                raise InputError(f"{key}: {name} is given twice in {shown(entry)}", "keep one")


def _too_many(key: str, value: object) -> InputError:
    return InputError(
        f"{key}={shown(value)} has more than {MAX_POINTS:,} values, the limit for a sweep",
        "use fewer, such as a range with a step",
    )
