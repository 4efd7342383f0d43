"""The config and the files that repeat a combined run."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from ...config.points.records import own_label
from ...plan.keys import READING_KEYS
from ...plan.plan import CONFIG_FORMAT, Label, Records
from ...rules import InputError
from .dataset import Merged
from .meanings import by_key, rule_labels
from .source_run import SourceRun


def repeating_config(
    parts: Sequence[SourceRun],
    points: Sequence[Merged],
    records: Records,
    note: str | None,
) -> dict[str, Any]:
    """A config that plays the same games again, as entries of `points`."""

    @cache
    def rule_keys(rules: tuple[tuple[str, Label], ...]) -> dict[str, Any]:
        keys: dict[str, Any] = {}
        for key, label in rules:
            try:
                is_needed = "." not in key or label != own_label(key, dict(rules), records)
            except InputError:
                is_needed = True
            if is_needed:
                keys[key] = label
        return keys

    cards: dict[str, list[Label]] = {}
    for source in (source for point in points for source in point.played):
        if source.labels.get("stage", 1) != 1 and not source.games:
            continue  # the first stage stands for its whole game
        keys = {key: label for key, label in by_key(source.labels).items() if "." not in key}
        keys |= rule_keys(rule_labels(source.labels)) | {"games": source.games}
        deck = records.get("deck", {}).get(str(keys["deck"]))
        if deck and deck["settings"] == {"cards": keys["cards"], "draws_my_cards": False}:
            keys["cards"] = "all"
        for group, known in records.items():
            if keys.get(group) in known:
                keys[group] = known[str(keys[group])]["stored_as"]
        count = keys.pop("cards")
        cards.setdefault(json.dumps(keys), []).append(count)

    config = {
        "format_version": CONFIG_FORMAT,
        "points": [
            {"cards": list(dict.fromkeys(counts)), **json.loads(keys)}
            for keys, counts in cards.items()
        ],
        "won_by": any("won_by" in part.dataset for part in parts),
        "max_winners": min(part.dataset.sizes["winners"] for part in parts),
        "within": sorted({limit for part in parts for limit in part.config.get("within", [])}),
    }
    for key in READING_KEYS:
        if given := [part.config[key] for part in parts if part.config.get(key)]:
            config[key] = given[0]
    return config | {"note": note} if note else config


def stored_inputs(parts: Sequence[SourceRun]) -> dict[str, bytes]:
    """The runs' copies of the user's files. Those with one name have one meaning by now."""
    inputs = {}
    for part in parts:
        stored = {
            record["stored_as"] for group in part.records.values() for record in group.values()
        }
        for file in part.folder.glob("inputs/*/*") if part.folder else ():
            if (name := "/".join(file.parts[-3:])) in stored:
                inputs[name] = file.read_bytes()
    return inputs
