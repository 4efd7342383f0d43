"""Choose a night or a set of cards, say what was sold, and start to call."""

from asyncio import Lock, to_thread
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..rules import InputError
from ..views.vocabulary import spoken_pattern
from . import shelf
from .board import patterns_on
from .card_sets import Playable, card_sets
from .form import Form, Invalid
from .handler import Handler
from .presses import checked_sold
from .sitting import Sitting, digest, sittings

_ONE_AT_A_TIME = Lock()


class Starting(Handler):
    async def get(self) -> None:
        form = Form.of(
            {key: self.get_query_argument(key, "") for key in ("set", "pattern", "sold")}
        )
        if night := self.get_query_argument("night", ""):
            form["set"] = night
            for name in await to_thread(sittings, night):
                return self.redirect(f"/call/{name}")
        return await self._show(form)

    async def post(self) -> None:
        form = self.sent_form()
        with suppress(Invalid):
            if not form["edit"]:
                async with _ONE_AT_A_TIME:
                    return self.redirect(f"/call/{await to_thread(_start, form)}", status=303)
        return await self._show(form)

    async def _show(self, form: Form) -> None:
        self.draw("call", title="Call a game", form=form, **await to_thread(_choices, form))


def _patterns(chosen: Playable) -> dict[str, str]:
    """The set's own comes too, even if it is not one that the page offers."""
    offered = {name: each.label for name, each in patterns_on(chosen.grid).items()}
    return {chosen.pattern: spoken_pattern(chosen.pattern, False).capitalize()} | offered


def _choices(form: Form) -> dict[str, Any]:
    sets = card_sets()
    if form["set"] not in sets:
        if form["set"]:
            form.notes["set"] = "The cards that you asked for are not on this computer."
        form["set"] = next(iter(sets))
    return {
        "set_names": {
            name: f"{each.title} ({each.made_on})" if each.made_on else each.title
            for name, each in sets.items()
        },
        "chosen": sets[form["set"]],
        "patterns": _patterns(sets[form["set"]]),
        "sittings": [
            (f"/call/{name}", each, shelf.made_on(shelf.ROOT / name))
            for name, each in sittings().items()
        ],
    }


def _start(form: Form) -> str:
    """Returns the name of the sitting's folder."""
    sets, started_by = card_sets(), form["press"] and digest(form.values)
    for name, sitting in sittings().items():
        if started_by and sitting.started_by == started_by:
            return name
    chosen = sets[form.choice("set", sets)]
    pattern = chosen.pattern if chosen.night else form.choice("pattern", _patterns(chosen))
    form.check()
    folder = shelf.new_folder("call")
    keys = chosen.keys | chosen.prepare(folder)
    keys |= {} if pattern == chosen.pattern else {"pattern": pattern}
    sitting = Sitting(chosen.title, chosen.grid, keys, chosen.night, started_by=started_by)
    with form.blaming("set"):
        units = sitting.for_sale
    with form.blaming("sold"):
        if chosen.night and not form["sold"]:
            raise InputError("say which books were sold", f"for all, write 1-{len(units.ids)}")
        if form["sold"] and chosen.has_cards:
            sitting = replace(sitting, sold=units.as_ranges(units.places_of(checked_sold(form))))
            sitting.whole_game()
    sitting.save(folder)
    return folder.name
