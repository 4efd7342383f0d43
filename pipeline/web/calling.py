"""Call a game: start one, draw or tap its balls, and check claims."""

import secrets
from asyncio import to_thread
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tornado.routing import URLSpec
from tornado.web import HTTPError

from ..results.netcdf import to_netcdf
from ..rules import InputError, Variant
from ..verbs.check import sentences
from ..verbs.check.dataset import check_csv
from ..verbs.check.marked_card import ball_name, marked_card
from ..views.callers_sheet import printed_letters, reading_order
from . import shelf
from .card_sets import card_sets
from .form import WHOLE_FORM, Form, Invalid
from .game import FILE, SavedGame
from .grids import offer
from .handler import Handler

_LONGEST_SOLD = 10_000  # characters
_PLAIN_ROW = 10  # balls, on a board whose columns have no letters


def _patterns(grid: str) -> dict[str, str]:
    """The caller moves from one stage to the next, by changing the pattern."""
    return {name: each.label for name, each in offer(grid).patterns.items() if not each.is_staged}


class Starting(Handler):
    async def get(self) -> None:
        await self._show(Form.of({"set": self.get_query_argument("set", "")}))

    async def post(self) -> None:
        form = self.sent_form()
        with suppress(Invalid):
            if not form["edit"]:
                folder = await to_thread(_start, form)
                return self.redirect(f"/call/{folder.name}", status=303)
        return await self._show(form)

    async def _show(self, form: Form) -> None:
        sets = await to_thread(card_sets)
        if form["set"] not in sets:
            form["set"] = next(iter(sets))
        chosen = sets[form["set"]]
        if not form.errors:
            form["pattern"] = chosen.pattern
        games = [
            (
                f"/call/{folder.name}",
                game["title"],
                f"{shelf.made_on(folder)}, {len(game['called'])} called",
            )
            for folder, game in shelf.newest_first("call", FILE)
        ]
        patterns = await to_thread(_patterns, chosen.grid)
        names = {
            name: f"{each.title} ({each.made_on})" if each.made_on else each.title
            for name, each in sets.items()
        }
        values = {"set_names": names, "chosen": chosen, "patterns": patterns, "games": games}
        self.draw("call", title="Call a game", form=form, **values)


def _start(form: Form) -> Path:
    sets = card_sets()
    chosen = sets[form.choice("set", sets)]
    keys = {**chosen.keys, "pattern": form.choice("pattern", _patterns(chosen.grid))}
    if len(form["sold"]) > _LONGEST_SOLD:
        form.refuse("sold", f"That is past the limit of {_LONGEST_SOLD:,} characters. Use ranges.")
    form.check()
    folder = shelf.new_folder("call")
    keys |= chosen.prepare(folder)
    with form.blaming("set"):
        game = SavedGame(chosen.title, chosen.grid, keys, [])
        request = game.read_cards()
    if form["sold"] and request.cards is not None:
        with form.blaming("sold"):
            request.deck_ids.places_of(form["sold"])
        game = replace(game, keys=keys | {"sold": form["sold"]})
    game.save(folder)
    return folder


class GameHandler(Handler):
    async def load(self, name: str) -> SavedGame:
        """The game as it is now. Its cards are read first, since other requests run meanwhile."""
        folder = shelf.ROOT / "call" / name
        if (game := SavedGame.load(folder)) is None:
            raise HTTPError(404)
        try:
            await to_thread(game.read_cards)
            await to_thread(offer, game.grid)
        except InputError:
            raise HTTPError(404) from None
        return SavedGame.load(folder) or game


class Calling(GameHandler):
    async def get(self, name: str) -> None:
        form = Form.of({key: self.get_query_argument(key, "") for key in ("card", "ahead")})
        await self._show(await self.load(name), form)

    async def post(self, name: str) -> None:
        game, form = await self.load(name), self.sent_form()
        try:
            changed = _changed(game, form)
        except Invalid:
            return await self._show(game, form)
        if form["do"] == "again":
            name = shelf.new_folder("call").name
        changed.save(shelf.ROOT / "call" / name)
        return self.redirect(f"/call/{name}", status=303)

    async def _show(self, game: SavedGame, form: Form) -> None:
        request, values = game.request(), _board(game)
        standing, names, position = request.standing, request.names, request.position
        values |= {"claim": None, "findings": [], "ahead": [], "one_away": None}
        claimed = None
        if standing is not None:
            values["one_away"] = int((standing.to_go == 1).sum())
            values["winners"] = int((standing.won_at > 0).sum())
            values["findings"] = [
                *sentences.winners(standing, names),
                sentences.nearest(standing, names),
            ]
            with suppress(Invalid), form.blaming("card"):
                if form["card"] and (card := request.claiming(form["card"]).claim) is not None:
                    claimed = names.ids[card]
                    verdict = sentences.verdict(standing, names, card, game.changed_at)
                    values["claim"] = verdict, standing.is_good(card), marked_card(standing, card)
            if form["ahead"]:
                rest = await to_thread(request.rest)
                values["ahead"] = list(sentences.to_come(position, rest, names))
        self.draw(
            "game",
            title=game.title,
            form=form,
            game=game,
            names=names,
            pattern=offer(game.grid).patterns[game.keys["pattern"]],
            patterns=_patterns(game.grid),
            address=self.request.path,
            command=game.command(claimed),
            **values,
        )


def _changed(game: SavedGame, form: Form) -> SavedGame:
    """The game after what the caller asked for."""
    if form["calls"] != str(len(game.called)):
        form.refuse(WHOLE_FORM, "The game had moved on, so nothing was changed. This is it now.")
        raise Invalid
    if form["do"] == "again":
        return game.from_the_start()
    if form["do"] == "undo":
        return game.undone()
    if form["do"] == "pattern":
        pattern = form.choice("pattern", _patterns(game.grid))
        form.check()
        return game.playing_for(pattern)
    if form["do"] == "draw":
        balls = game.request().position.could_come_next
        return replace(game, called=[*game.called, secrets.choice(balls)]) if balls else game
    with form.blaming("typed"):
        return game.after(form["ball"] or form["typed"])


def _board(game: SavedGame) -> dict[str, Any]:
    position = game.request().position
    variant = position.game.variant
    balls = position.balls
    if variant.words:
        balls = sorted(balls, key=lambda ball: reading_order(variant.name_of(ball)))
    letters = "" if variant.words else printed_letters(variant)
    length = len(balls) if variant.words else variant.pool_size if letters else _PLAIN_ROW
    return {
        "variant": variant,
        "letters": letters,
        "rows": [balls[at : at + length] for at in range(0, len(balls), length)],
        "said": [_said(variant, ball, call) for call, ball in enumerate(game.called)],
        "left": len(position.could_come_next),
    }


def _said(variant: Variant, ball: int, call: int) -> str:
    """A word's question, if it has any. Of several, the call picks one, so a reload keeps it."""
    clues = variant.clues[ball - 1] if variant.clues else ()
    return clues[call % len(clues)] if clues else ball_name(variant, ball)


class GameFile(GameHandler):
    async def get(self, name: str, file: str) -> None:
        request = (await self.load(name)).request()
        if request.standing is None:
            raise HTTPError(404)
        write = check_csv if file.endswith(".csv") else to_netcdf
        content = await to_thread(lambda: write(request.to_dataset(request.rest())))
        self.send_file(file, content, to_save=True)


ROUTES = [
    URLSpec("/call", Starting),
    URLSpec(f"/call/({shelf.ID})", Calling),
    URLSpec(rf"/call/({shelf.ID})/(game\.csv|game\.nc)", GameFile),
]
