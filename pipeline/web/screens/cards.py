"""Make cards: a new set of numbers, tickets or words, to print and to keep."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ... import api
from ...formats.values import shown
from ...rules import InputError
from ...runner.monitor import Monitor
from ...support.terminal import counted
from ...verbs import VERBS
from ...views.callers_sheet import printed_letters
from ...views.sentences import Finding
from .. import own_cards, shelf, word_list
from ..answer import Calculation, Result, SavedAnswer, Screen, command
from ..card_sets import answers_with_sets
from ..form import Form, Invalid
from ..grids import GRIDS, chosen_grid, grid_keys, offer
from ..own_cards import MAX_CARDS
from ..plain_words import in_plain_words

PER_PAGE = {"": "as usual"} | {count: count for count in "12346"}
_SHOWN = 2  # cards


def _show(form: Form) -> dict[str, Any]:
    grid, words, columns = chosen_grid(form), None, {}
    if GRIDS[grid].of_words and not form["own_cards"]:
        columns = word_list.columns_in(form)
        with suppress(Invalid):
            words = word_list.words_in(form)
    return {
        "grids": GRIDS,
        "grid": grid,
        "offer": offer(grid),
        "read": words,
        "warnings": [*map(in_plain_words, words.warnings)] if words else [],
        "labels": word_list.LABELS,
        "columns": {at: f"column {at} ({shown(cell)})" for at, cell in columns.items()},
        "per_page": PER_PAGE,
        "own_cards": own_cards.about(form),
        "list_ends": word_list.ends_of(form),
        "saved": answers_with_sets("cards"),
    }


def _edit(form: Form) -> None:
    word_list.edit(form)
    own_cards.edit(form)


def _prepare(form: Form, folder: Path) -> Calculation:
    keys, grid = grid_keys(form), chosen_grid(form)
    if per_page := form.choice("per_page", PER_PAGE):
        keys["per_page"] = int(per_page)
    if form["title"]:
        try:
            keys["title"] = VERBS["deal"].table()["title"].parse("title", form["title"])
        except InputError as error:
            form.refuse(
                "title", in_plain_words(InputError("that will not fit on a card", error.fix))
            )
    if form["own_cards"]:
        own_cards.check(form)
        form.check()
        shelf.save(folder, {own_cards.FILE: form["own_cards"].encode()})
        return partial(_deal, form, folder, keys | {"deck": folder / own_cards.FILE})
    keys["cards"] = form.number("cards", 1, MAX_CARDS)
    if GRIDS[grid].of_words:
        variant, words = offer(grid).variant, word_list.words_in(form).words
        needed = variant.cells if "free_space" in keys else variant.fewest_balls
        if len(words) < needed:
            form.refuse(
                "words",
                f"A {variant.size} card needs {needed} words, and the list has {len(words)}. "
                "Add more, or choose a smaller card.",
            )
        form.check()
        shelf.save(folder, {word_list.FILE: form["words"].encode()})
        keys["variant.words"] = folder / word_list.FILE
        if columns := word_list.chosen_columns(form):
            keys |= {f"variant.{name}": int(at) for name, at in columns._asdict().items() if at}
    form.check()
    return partial(_deal, form, folder, keys)


def _deal(form: Form, folder: Path, keys: dict[str, Any], _monitor: Monitor) -> Result:
    with form.blaming("cards_file" if form["own_cards"] else "cards"):
        cards = api.deal(output=folder, **keys)
    grid = chosen_grid(form)
    variant = offer(grid).variant
    noun = "ticket" if variant.ticket else "card"
    amount = counted(len(cards), noun)
    text = f"{amount}, all different and numbered from 1, with a caller's sheet at the end."
    if form["own_cards"]:
        text = f"Your own {amount}, with their own numbers, and a caller's sheet at the end."
    elif keys.get("deck") == "strips":
        size = variant.strip_size()
        text += f" Each strip of {size} has every number once."
        text += f" The last strip has only {len(cards) % size}." * bool(len(cards) % size)
    title = f"{keys.get('title') or GRIDS[grid].label}: {amount}, set {cards.attrs['code']}"
    answer = SavedAnswer(
        title=title,
        command=command("deal", {"deck": folder / "cards.csv"}),
        findings=[
            Finding("Ready", text),
            Finding("Saved", "The set is kept on this computer, so that you can check its claims."),
        ],
        downloads={"cards.csv": "CSV"},
        to_print={"cards.html": f"Print the {noun}s"},
        more={
            "first": cards[:_SHOWN].values.tolist(),
            "ids": cards["card_id"][:_SHOWN].values.tolist(),
            "letters": printed_letters(variant),
            "blank": "" if variant.ticket else "FREE",
        },
    )
    return Result(answer, {})


_ANIMALS = (
    "badger beaver bison camel cheetah dolphin eagle falcon gecko giraffe hedgehog heron iguana "
    "jaguar koala lemur llama meerkat moose narwhal ostrich otter panda penguin puffin raccoon "
    "salmon tiger walrus zebra"
)
_EXAMPLE = {
    "grid": "us75",
    "cards": "30",
    "title": "Spring fair",
    "words": _ANIMALS.replace(" ", "\n"),
}
SCREEN = Screen("cards", "Make cards", _EXAMPLE, _show, _prepare, _edit)
