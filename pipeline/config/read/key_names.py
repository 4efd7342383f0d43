"""How keys are named: other spellings, interpolations, Hydra's settings, and unknown keys."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from ...formats.values import canonical, not_found, shown
from ...plan.keys import GROUPS, KEYS, KeyTable
from ...rules import InputError

# These only shape what ${hydra.job.name} and ${hydra.job.override_dirname} give.
JOB_DEFAULTS = {
    "hydra.job.name": "pipeline",
    "hydra.job.config.override_dirname.kv_sep": "=",
    "hydra.job.config.override_dirname.item_sep": ",",
    "hydra.job.config.override_dirname.exclude_keys": [],
}
_OTHER_SPELLINGS = {"hydra.run.dir": "output", "hydra.sweep.dir": "output"}
# Settings of Hydra's, with the values that ask for nothing but what a run does anyway.
_HARMLESS = {
    "hydra": ("null",),
    "hydra.mode": ("run", "multirun", "null"),
    "hydra.job.chdir": ("false", "null"),
    "hydra.verbose": ("false",),
    "hydra.output_subdir": (".hydra", "null"),
    "hydra.sweep.subdir": ("${hydra.job.num}",),
    "hydra.sweeper.params": ("null",),
    "hydra/launcher": ("basic",),
    "hydra/sweeper": ("basic",),
}
_FOR_STRIPS = "write variant=uk90 deck=strips cards=TICKETS"
# The key in ${key}, ${oc.select:key} or ${hydra:runtime.choices.key}.
_REFERENCE = re.compile(
    r"\$\{\s*(?:oc\.select:\s*|hydra[:.]runtime\.choices\.)?([\w.-]+)(?![\w.:-])"
)


def own_spelling(name: object) -> str:
    key = canonical(name)
    return _OTHER_SPELLINGS.get(key, key)


def key_of(override: str) -> str:
    """The key that an override such as +Free-Space=no or ~cards is about."""
    return own_spelling(override.partition("=")[0].lstrip("+~"))


def references(key: str, value: Any) -> Iterator[str]:
    """The keys that a value names. For ${sizes.${pattern}} they are "sizes" and "pattern"."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from references(key, each)
    elif isinstance(value, str):
        for name in _REFERENCE.findall(value):
            yield full_name(name, key).rstrip(".")


def full_name(name: str, seen_from: str) -> str:
    """Leading dots count up from the key that holds the interpolation, as in OmegaConf."""
    dots = len(name) - len(name.lstrip("."))
    parents = seen_from.split(".")[:-dots] if dots else []
    return own_spelling(".".join([*parents, name[dots:].replace("[", ".").replace("]", "")]))


def is_among(key: str, names: Collection[str]) -> bool:
    """Whether one of the names is the key, or lies above or below it."""
    return any(f"{key}.".startswith(f"{name}.") or name.startswith(f"{key}.") for name in names)


def is_harmless(key: str, value: str) -> bool:
    return canonical(value) in _HARMLESS.get(key, ())


def unknown_key(key: str, table: KeyTable, may_be_helper: bool = False) -> InputError:
    if key in table or key in table.owners:
        return _key_of_another_verb(key, table)
    group, dot, _ = key.partition(".")
    if key.startswith(("hydra/launcher", "hydra.launcher")):
        return InputError(f"{key} is not used, as Dask runs the points", "choose with cluster=")
    if key.startswith(("hydra/", "hydra.")):
        return InputError(
            f"{key} is not supported",
            "of Hydra's own settings, only hydra.run.dir, hydra.sweep.dir, hydra.job.name and a "
            "config file's hydra.sweeper.params apply",
        )
    if key.replace("_", ".", 1) in KEYS:
        dotted = key.replace("_", ".", 1)
        return InputError(
            f"key {key!r} not found", f"write {dotted}=, in Python within overrides=[...]"
        )
    if dot and group in GROUPS:
        return not_found("key", key, [name for name in KEYS if name.startswith(f"{group}.")])
    if dot and key.partition(".")[2] in KEYS and may_be_helper:
        return InputError(
            f"key {key!r} not found",
            f"to set {key.partition('.')[2]} from this file, begin it with the line '# @package "
            "_global_'",
        )
    if key == "experiment":
        return InputError("experiment=NAME needs the file experiment/NAME.yaml under --config-dir")
    if key in ("stage", "stages"):
        return InputError(f"key {key!r} not found", "for stages, write pattern=line+blackout")
    if key == "tickets":
        return InputError(f"key {key!r} not found", _FOR_STRIPS)
    known = [name for name in table.taken if "." not in name]
    # A sub-key without its group, such as `words`, is a better guess than a similar name.
    guesses = [name for name in KEYS if name.partition(".")[2] == key]
    if guesses := guesses or get_close_matches(key, known, n=1):
        fix = f"did you mean {' or '.join(map(repr, guesses))}?"
        meant = table[guesses[0]]
        if meaning := meant.meaning or meant.label or meant.help:
            fix += f" ({meant.name}: {meaning})"
        if may_be_helper:
            fix += f"; a key of your own must be used as ${{{key}}}"
    elif may_be_helper:
        fix = (
            f"`help {table.verb}` lists them all, and a key of your own must be used as ${{{key}}}"
        )
    else:
        fix = f"`help {table.verb}` lists them all"
    return InputError(f"key {shown(key)!r} not found", fix)


def _key_of_another_verb(key: str, table: KeyTable) -> InputError:
    if key == "strips":
        return InputError("strips is only for deal", _FOR_STRIPS)
    if set(table.taken) == KEYS.keys():
        fix = f"use python -m pipeline {table.owners[key]}"
        return InputError(f"{key} does not apply to a sweep", fix)
    return InputError(f"{key} does not apply to {table.verb}", f"drop {key}")
