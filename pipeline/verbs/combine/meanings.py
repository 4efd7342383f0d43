"""Make the labels of several runs agree: each means one thing, and every point has them all."""

from collections.abc import Mapping, Sequence
from functools import cache

from ...config.points.records import RULE_KEYS, own_label
from ...formats.values import shown
from ...plan.keys import BY_COORDINATE, KEYS
from ...plan.plan import Label, Records
from ...results.skeleton import decides_shapes
from ...rules import InputError
from .source_run import SourceRun


def _two_meanings(what: str, one: SourceRun, other: SourceRun) -> InputError:
    return InputError(
        f"{what} is one thing in {one.name} and another in {other.name}, as if its file had been "
        "edited",
        "run one of them again under another name",
    )


def shared_records(parts: Sequence[SourceRun]) -> Records:
    records: Records = {}
    first: dict[tuple[str, str], SourceRun] = {}
    for part in parts:
        for group in RULE_KEYS:
            for label in map(str, part.labels_along(KEYS[group].coordinate)):
                record = part.records.get(group, {}).get(label)
                if record is None and group == "variant.words" and label in ("null", "own"):
                    continue  # there was no list, or it is part of the variant
                if record is None:
                    _check_is_not_shared(group, label, part, parts)
                    continue
                known = records.setdefault(group, {}).setdefault(label, record)
                earlier = first.setdefault((group, label), part)
                if known["meaning"] != record["meaning"]:
                    raise _two_meanings(f"{group} {shown(label)!r}", earlier, part)
                if group == "deck" and (whole := record["settings"]):
                    if known["settings"] not in ({}, whole):
                        raise InputError(
                            f"my_cards are the first cards of deck {shown(label)!r} in one run, as "
                            f"with cards=all, and are drawn at random in another ({part.name})",
                            "play them all with cards=all, or all with a number",
                        )
                    known["settings"] = whole
    return records


def _check_is_not_shared(
    group: str, label: str, part: SourceRun, parts: Sequence[SourceRun]
) -> None:
    """A label with no record might mean another thing in another run. Shapes are checked apart."""
    for other in parts if group != "pattern" else ():
        if other is not part and label in other.labels_along(KEYS[group].coordinate):
            raise InputError(
                f"{part.name} does not say what {group} {shown(label)!r} was, so it may not be "
                f"the one in {other.name}",
                "give each run's whole folder",
            )


def by_key(labels: Mapping[str, Label]) -> dict[str, Label]:
    return {BY_COORDINATE[name].name: labels[name] for name in labels if name in BY_COORDINATE}


def fill_in_labels(part: SourceRun, names: Sequence[str]) -> None:
    """Give its points the keys that only other runs set, at the values that they really had."""
    asked = part.config.get("games")
    played = part.values("games_played").tolist()
    keys = [name for name in names if name not in ("games", "stage")]

    @cache
    def own(name: str, rules: tuple[tuple[str, Label], ...]) -> Label:
        if name not in BY_COORDINATE:
            raise InputError(f"it has no {name}, which another run has")
        return own_label(BY_COORDINATE[name].name, dict(rules), part.records)

    for labels, games in zip(part.points, played, strict=True):
        labels.setdefault("games", asked if isinstance(asked, int) else games)
        if "stage" in names:
            labels.setdefault("stage", 1)
        labels |= {name: own(name, rule_labels(labels)) for name in keys if name not in labels}


def rule_labels(labels: Mapping[str, Label]) -> tuple[tuple[str, Label], ...]:
    """Those that name the variant, the pattern and the calling scheme, by key."""
    groups = ("variant", "pattern", "calling")
    return tuple((key, label) for key, label in by_key(labels).items() if KEYS[key].group in groups)


def check_definitions(parts: Sequence[SourceRun], names: Sequence[str]) -> None:
    """The shapes that were played must agree, even where a run has no record of its pattern."""
    deciding = [name for name in names if decides_shapes(name)]
    first: dict[tuple[Label, ...], tuple[str, SourceRun]] = {}
    for part in parts:
        for labels, text in zip(part.points, part.values("pattern_definition"), strict=True):
            if text:
                known, earlier = first.setdefault(tuple(labels[n] for n in deciding), (text, part))
                if text != known and sorted(text.split("\n\n")) != sorted(known.split("\n\n")):
                    raise _two_meanings(f"pattern {shown(labels['pattern'])!r}", earlier, part)
