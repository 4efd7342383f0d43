"""Command-line overrides, in Hydra's grammar, as lists of values."""

import math
import os
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import ChoiceSweep, Glob, Quote, QuotedString, RangeSweep
from hydra.core.utils import setup_globals
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ..formats.values import MAX_POINTS, canonical, shown, too_many_values
from ..plan import spell
from ..rules import InputError
from .catalog import Catalog
from .keys import GROUPS, SWEPT, check_key

# For each key that was set, the values that it takes; more than one makes a sweep.
Assignments = dict[str, list[Any]]

_PATH_KEYS = (*GROUPS, "deck", "output", "checkpoints", "cluster.scheduler_file")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})*,0\d\d(,\d{3})*")
_GRAMMAR = re.compile(r"""['"\[]|(glob|choice|sort|range|interval)\(""")


def parse_overrides(overrides: Iterable[str], catalog: Catalog) -> Assignments:
    assignments = {}
    for override in overrides:
        name, equals, value = override.partition("=")
        if not equals or name.startswith("~"):
            raise InputError(
                f"{shown(override)!r} is not of the form key=value, as in cards=1,5,10 "
                "(no spaces around = or commas; quote a path that has spaces)"
            )
        if name.lstrip("+") == "hydra.mode" and canonical(value) in ("run", "multirun"):
            continue  # a sweep just runs, in either mode
        key = check_key(name.lstrip("+"))
        assignments[key] = _listed(key, _parse_value(key, value.strip(), catalog))
    return assignments


def as_override(key: str, values: list[Any]) -> str:
    """The inverse of `parse_overrides`."""
    words = ["null" if value is None else spell(value) for value in values]
    if any("," in word or _GRAMMAR.match(word) for word in words):
        words = [QuotedString(word, Quote.double).with_quotes() for word in words]
    return f"{key}={','.join(words) or '[]'}"


def values_of(key: str, value: Any, catalog: Catalog) -> list[Any]:
    """A value from Python or a config file, where a sweep may be written as on the command line."""
    if key in SWEPT or key == "within":
        is_sweep = isinstance(value, str) and ("," in value or _GRAMMAR.match(value))
        value = _parse_value(key, value, catalog) if is_sweep else value
    return _listed(key, np.asarray(value).tolist() if hasattr(value, "__array__") else value)


def _listed(key: str, value: Any) -> list[Any]:
    """One value or many as a list, refusing a huge sweep without expanding it."""
    if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable):
        return [value]
    values = list(islice(value, MAX_POINTS + 1))
    if len(values) > MAX_POINTS:
        raise too_many_values(key, value)
    if not values and key != "within":
        raise InputError(f"{key}={shown(value)} has no values; give at least one")
    return values


def _parse_value(key: str, text: str, catalog: Catalog) -> Any:
    if not text:
        raise InputError(f"{key}= needs a value")
    if key in _PATH_KEYS and os.path.exists(text):
        return text
    if key in _PATH_KEYS and "${" not in text and not _GRAMMAR.match(text):
        # Hydra's grammar would reject the spaces and accents of an ordinary path.
        return [part.strip() for part in text.split(",")]
    if _THOUSANDS.fullmatch(text):
        raise InputError(
            f"{key}={text} would sweep over {text.count(',') + 1} values, as commas make a list; "
            f"write {key}={text.replace(',', '')}"
        )
    if text.count(",") >= MAX_POINTS:
        raise too_many_values(key, text)
    try:
        override = OverridesParser.create().parse_overrides([f"key={text}"])[0]
        return _expand(key, text, override.value(), catalog)
    except OmegaConfBaseException as error:
        raise InputError(f"{key}={shown(text)}: {str(error).splitlines()[0]}") from None
    except (HydraException, RecursionError):
        raise InputError(
            f"{key}={shown(text)} cannot be read; "
            "write one value, a list without spaces such as 1,5,10, or range(1,11)"
        ) from None


def _expand(key: str, text: str, value: Any, catalog: Catalog) -> Any:
    if isinstance(value, RangeSweep):
        ends = (value.start or 0, value.stop or 0, value.step)
        if not all(math.isfinite(end) and end == int(end) for end in ends) or not value.step:
            raise InputError(f"{key}={text}: a range takes whole numbers, and a step other than 0")
        numbers = range(*map(int, ends))
        if not numbers:
            raise InputError(f"{key}={text} is empty; a range stops before its second number")
        if numbers[MAX_POINTS:]:
            raise too_many_values(key, text)
        return numbers
    if isinstance(value, Glob):
        include, exclude = ([*map(canonical, each)] for each in (value.include, value.exclude))
        names = Glob(include, exclude).filter(list(catalog.files(key)))
        if not names:
            raise InputError(f"{key}={text} matches no name; --help lists them")
        return names
    if isinstance(value, ChoiceSweep):
        return [_plain(each) for each in value.list]
    if isinstance(value, list | str | int | float | None):
        return _plain(value)
    raise InputError(f"{key}={text} is not a list of values; use 1,5,10 or range(1,11)")


def _plain(value: Any) -> Any:
    value = value.text if isinstance(value, QuotedString) else value
    if isinstance(value, str) and "${" in value:
        setup_globals()  # registers ${now:...}
        return OmegaConf.create({"value": value}).value
    return value
