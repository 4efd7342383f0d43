"""Check what is to be solved, and leave the other keys as a sweep or a night would have them."""

from contextlib import suppress
from typing import NamedTuple

from ...config.read.key_names import unknown_key
from ...config.read.layers import Given
from ...config.read.resolve import Resolver
from ...plan.pace import SECONDS_A_CALL
from ...rules import InputError
from ...views.wording import listed
from .. import night
from ..night.work import price_changes_nothing
from . import GAME_ONLY, NIGHT_ONLY
from .figures import FIGURES, OF_A_NIGHT


class Request(NamedTuple):
    key: str
    figure: str


def read_request(resolver: Resolver) -> Request:
    """This changes the resolver, so that it plans one point for each answer."""
    given = resolver.assignments
    if "key" not in given:
        raise InputError("solve needs a key and a target, as in solve cards median_calls=20")
    key, *others = resolver.values("key", {})
    if others:
        raise InputError("solve takes one key at a time", "give the others as key=value")
    figure = _choose_figure(resolver, key)
    is_night = key in OF_A_NIGHT
    if is_night and "programme" not in given:
        raise InputError(f"solve {key} needs a night's games", "add programme=FILE")

    if key == "price" and "attendance" in given:
        for past in resolver.values("attendance", {}):
            if any("takings" in cells for _, cells in past.rows.records):
                raise price_changes_nothing(past)

    # A config or a preset may have been written for something else, so only typed keys are refused.
    typed = [name for name, each in given.items() if each.layer and not each.file]
    if key in typed:
        raise InputError(f"{key} is what is solved for", "drop it; up_to= limits the search")
    for name in NIGHT_ONLY if not is_night else GAME_ONLY:
        if any(each.partition(".")[0] == name for each in typed):
            raise InputError(f"{name} does not apply to solve {key}", f"drop {name}")
        if resolver.is_given(name):
            del given[name]
            if name in resolver.table.defaults:
                given[name] = Given(resolver.table.defaults[name])
    for each in night.VERB.keys if is_night else ():
        if each.default is not None:
            resolver.default_to(each.name, each.default)
    if FIGURES[figure].form == "minutes":
        resolver.default_to("seconds", SECONDS_A_CALL)

    # Until the search gives it values, the key holds one with which the others can be checked.
    stand_in = {"price": 0, "within": None}.get(key, 1)
    for name in ("prizes", "my_cards") if key == "cards" else ():
        with suppress(InputError):  # the planner will say what is wrong
            numbers = [each for each in resolver.values(name, {}) if isinstance(each, int)]
            stand_in = max(stand_in or 1, min(numbers, default=1))
    given[key] = Given(stand_in, layer=max(each.layer for each in given.values()))
    return Request(key, figure)


def _choose_figure(resolver: Resolver, key: str) -> str:
    """The one that was set last. So a saved run can be repeated with another."""
    given = resolver.assignments
    suitable = [name for name, figure in FIGURES.items() if key in figure.keys]
    named = sorted(FIGURES.keys() & given.keys(), key=lambda name: (given[name].layer, name))
    if not named:
        for name, each in given.items():
            if each.layer and not each.file and name not in resolver.table:
                raise unknown_key(name, resolver.table)
        raise InputError(f"solve {key} needs a target", f"give one of {', '.join(suitable)}")
    *earlier, figure = named
    for name in earlier:
        if given.pop(name).layer == given[figure].layer:
            raise InputError(f"{name} and {figure} are both targets", "keep one")
    if figure not in suitable:
        raise InputError(f"{key} cannot be solved for {figure}", f"it can for {listed(suitable)}")
    return figure
