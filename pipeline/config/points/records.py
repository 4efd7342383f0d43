"""What a dataset records of its choices, so that runs can be combined without their files."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

from ...formats.documents import Document
from ...formats.patterns import MODIFIERS, shape_entries
from ...plan.keys import FILE_KEYS, KEYS
from ...plan.plan import ChoiceRecord, Label, Records
from ...rules import InputError, Question
from ..choices.catalog import Catalog, Choice
from ..choices.own_values import own_value
from .maker import PointMaker

RULE_KEYS = [key for key in FILE_KEYS if key in KEYS and KEYS[key].role == "swept"]


def record_choices(choices: Iterable[Choice], maker: PointMaker) -> Records:
    records: Records = {key: {} for key in RULE_KEYS}
    for choice in choices:
        if choice.group in records:
            records[choice.group][choice.label] = ChoiceRecord(
                stored_as=choice.stored_as,
                meaning=hashlib.sha256(repr(maker.meaning(choice)).encode()).hexdigest()[:16],
                settings=_settings(choice.document),
            )
    for deck, draws in maker.draws_my_cards.items():
        whole_deck = {"cards": maker.size_of(deck), "draws_my_cards": draws}
        records["deck"][deck.label]["settings"] = whole_deck
    return records


def recover_records(config: Mapping[str, Any], folder: Path | None) -> Records:
    """The records of a first release's run, as far as its files are built in or in `folder`."""
    catalog = Catalog()

    def found(key: str) -> Iterator[Choice]:
        names = config.get(key, [])
        for name in names if isinstance(names, list) else [names]:
            is_built_in = "/" not in name
            if is_built_in or folder is not None:
                with suppress(InputError):
                    yield catalog.choose(
                        key, name if is_built_in else str(Path(folder or "", name))
                    )

    choices = {key: list(found(key)) for key in RULE_KEYS}
    settings = {key: value for key, value in config.items() if key.startswith("variant.")}
    settings = {
        key: value[0] if isinstance(value, list) else value for key, value in settings.items()
    }
    wanted = [
        {"deck": deck, "variant": variant, **settings}
        for deck, variant in product(choices["deck"], choices["variant"])
    ]
    try:
        maker = PointMaker(wanted, None, Question(), KEYS)
    except InputError:
        maker = PointMaker([], None, Question(), KEYS)
    known = [choice for group in choices.values() for choice in group]
    return record_choices([each for each in known if maker.meaning(each) is not None], maker)


def own_label(key: str, labels: Mapping[str, Label], records: Records) -> Label:
    """What a key came to at a point that did not set it. `labels` are the point's, by key."""

    def document(group: str) -> Document:
        record = records.get(group, {}).get(str(labels[group]))
        if record is None:
            raise InputError(
                f"{key} is not known for {group} {labels[group]}, whose file is missing",
                "give the run's whole folder",
            )
        own = record["settings"]
        named = (
            (name.partition(".")[2], label)
            for name, label in labels.items()
            if name != key and name.startswith(f"{group}.")
        )
        return own | {name: label for name, label in named if name in own and group != "pattern"}

    group = KEYS[key].group
    if group == key:
        return own_value(KEYS[key], {}, {})
    return own_value(
        KEYS[key], document(group), document("variant") if key == "calling.order" else {}
    )


def _settings(document: Document) -> Document:
    """The document without its words and drawings: each mix of modifiers stands for its shapes."""
    settings = {key: value for key, value in document.items() if key != "description"}
    if "stages" in document:
        settings["stages"] = [_settings(stage) for stage in document["stages"]]
    if "shapes" in document:
        mixes = (
            json.dumps({key: entry[key] for key in MODIFIERS if key in entry})
            for entry in shape_entries(document)
        )
        settings["shapes"] = [json.loads(mix) for mix in dict.fromkeys(mixes)]
    return settings
