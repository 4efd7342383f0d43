"""The text of --help, written from the verbs' records."""

import textwrap
from argparse import SUPPRESS
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...config.choices.catalog import BUILT_IN, Catalog
from ...formats.values import canonical, not_found, spell
from ...plan.key import Key
from ...plan.keys import ALWAYS_DIMENSIONS, GROUPS, KEYS
from ...support.terminal import say
from ..parser import Parser
from ..verb import Typed, Verb

_WIDTH = 98
_USUAL_PATTERNS = ("line", "four_corners", "postage_stamp", "plus", "x", "frame", "blackout")
_USUAL_KEYS = ("cards", "pattern", "calling", "variant", "free_space", "deck", "games", "within")
_HEADINGS = {"swept": "Keys that sweep [default]:", "selection": "Choosing points:"}
_OVERVIEW = """\
usage: python -m pipeline [VERB] [key=value ...]

How long a bingo game lasts and who wins: exact odds beside simulated ones. For example:
  python -m pipeline cards=1,5,10 pattern=line,plus,x --multirun
  python -m pipeline cards=200 pattern=blackout within=50,55,60 games=0

Verbs, of which the first is the default:
{verbs}

The usual keys of a sweep [default]. A list such as 1,5,10 or 'range(1,101)' sweeps:
{keys}

`python -m pipeline help sweep` has the other keys and the options, and so on for each verb.
--version prints the version. For tab completion: eval "$(bingo-sweep -sc install=bash)", or zsh."""


def command(typed: Typed) -> None:
    topic, verbs = typed.arguments.topic, typed.verbs
    if topic is None:
        return say(overview(verbs))
    if canonical(topic) in verbs:
        return say(usage(verbs[canonical(topic)]))
    name, lines = canonical(topic).rstrip("=").partition(".")[0], []
    for verb in verbs.values():
        for key in _own_keys(verb):
            if key.name == name and key.help:
                lines.append(f"In {verb.name}:\n{_key_lines([key], None)}")
    if not lines:
        raise not_found("verb or key", topic, topics(verbs))
    return say("\n".join(lines))


def topics(verbs: Mapping[str, Verb]) -> list[str]:
    """All that `help` explains."""
    keys = [key.name for verb in verbs.values() for key in _own_keys(verb) if key.help]
    return list(dict.fromkeys([*verbs, *keys]))


def overview(verbs: Mapping[str, Verb], config_dir: Path | None = None) -> str:
    return _OVERVIEW.format(
        verbs="\n".join(_line(verb.name, verb.summary) for verb in verbs.values()),
        keys=_key_lines([KEYS[name] for name in (*_USUAL_KEYS, "output")], config_dir),
    )


def usage(verb: Verb, config_dir: Path | None = None) -> str:
    flags = [each for each in dict.fromkeys(Parser(verb).flags.values()) if each.help != SUPPRESS]
    words = [verb.name, *[f"{verb.files.upper()}..."] * bool(verb.files)]
    words += ["[key=value ...]"] * verb.takes_keys
    options = []
    for flag in flags:
        value = "|".join(flag.choices or ()) or str(flag.metavar or "")
        name = " ".join([*flag.option_strings[:1], value]).strip() or flag.dest.upper()
        options.append(_line(name, str(flag.help), 21))
        if not flag.option_strings:
            words.append({"?": f"[{name}]", "+": f"{name}..."}.get(str(flag.nargs), name))
    parts = [f"usage: python -m pipeline {' '.join(words)} [options]"]
    parts += [f"{verb.summary[0].upper()}{verb.summary[1:]}.", verb.about]
    sections: dict[str, list[Key]] = {}
    for key in _own_keys(verb):
        heading = "Keys [default]:" if verb.keys else _HEADINGS.get(key.role, "Settings:")
        sections.setdefault(heading, []).append(key)
    parts += [f"{heading}\n{_key_lines(keys, config_dir)}" for heading, keys in sections.items()]
    own = {key.name for key in _own_keys(verb)}
    if shared := [name for name in verb.shared if name not in own]:
        parts.append(textwrap.fill(f"As in a sweep: {', '.join(shared)}.", _WIDTH))
    return "\n\n".join(filter(None, [*parts, "\n".join(["Options:", *options])]))


def _own_keys(verb: Verb) -> list[Key]:
    """A verb that has none of its own explains those that it shares."""
    names = [name for name in dict.fromkeys([*ALWAYS_DIMENSIONS, *KEYS]) if name in verb.shared]
    return [*verb.keys] or [KEYS[name] for name in names]


def _key_lines(keys: Iterable[Key], config_dir: Path | None) -> str:
    catalog = Catalog(config_dir)
    names = {group: ", ".join(catalog.files(group)) for group in (*GROUPS, "sweep")}
    own = [name for name, path in catalog.files("pattern").items() if BUILT_IN not in path.parents]
    names["pattern"] = ", ".join(dict.fromkeys([*own, *_USUAL_PATTERNS]))
    lines = []
    for key in keys:
        default = "" if key.default is None else f"[{spell(key.default)}] "
        if key.help:
            lines.append(_line(key.name, default + key.help.format(**names)))
    return "\n".join(lines)


def _line(name: str, text: str, width: int = 13) -> str:
    return textwrap.fill(
        f"  {name:{width - 1}} {text}", _WIDTH, subsequent_indent=" " * (width + 2)
    )
