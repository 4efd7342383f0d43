"""The kinds of card that the page offers, and the patterns that fit each, with their pictures."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from ..config.assemble import make_plan
from ..rules import Goal, Variant
from ..verbs.check.sentences import Names
from .form import Form


class CardKind(NamedTuple):
    label: str
    about: str
    keys: Mapping[str, Any]
    usual: str  # the patterns to show first
    of_words: bool = False


class OfferedPattern(NamedTuple):
    """A pattern on one grid."""

    label: str
    about: str
    picture: list[str]  # one way to win, as rows of X and dots
    ways: str  # how many there are, if that is not the only one
    is_usual: bool
    is_staged: bool


_ON_CARDS = "line double_line four_corners postage_stamp x frame blackout line+blackout"
_ON_TICKETS = "line double_line blackout line+double_line+blackout"
# Others fit a ticket without its blanks too, but nobody plays them there.
_ALSO_ON_TICKETS = "top_line middle_line bottom_line four_corners early_five ambo terno quaterna"


def _words(side: int) -> CardKind:
    keys = {"variant": "classroom", "variant.size": side}
    usual = _ON_CARDS if side > 3 else _ON_CARDS.replace(" postage_stamp", "")
    return CardKind("Words", f"{side}×{side} cards", keys, usual, of_words=True)


GRIDS = {
    "us75": CardKind("75-ball", "5×5 cards", {"variant": "us75"}, _ON_CARDS),
    "uk90": CardKind("90-ball", "3×9 tickets", {"variant": "uk90"}, _ON_TICKETS),
    "uk80": CardKind("80-ball", "4×4 cards", {"variant": "uk80"}, _ON_CARDS),
    "speed30": CardKind(
        "30-ball", "3×3 cards", {"variant": "speed30"}, "line four_corners x blackout"
    ),
    **{f"words{side}": _words(side) for side in (5, 4, 3)},
}
NUMBER_GRIDS = {name: grid for name, grid in GRIDS.items() if not grid.of_words}


class Offer(NamedTuple):
    variant: Variant
    has_free_centre: bool  # usually
    patterns: dict[str, OfferedPattern]


@cache
def offer(grid: str) -> Offer:
    keys, usual = GRIDS[grid].keys, GRIDS[grid].usual.split()
    others = _ALSO_ON_TICKETS.split() if grid == "uk90" else "glob(*)"
    patterns: dict[str, OfferedPattern] = {}
    for names in (usual, others):
        plan = make_plan(keys={**keys, "pattern": names})
        for point in plan.points:  # of a game's stages, the last is the one that stays
            if point.scenario is not None:
                game, name = point.scenario.game, str(point.labels["pattern"])
                label = ", then ".join(Names.of(plan, point, ()).patterns).capitalize()
                about = "one game, in stages" if game.earlier else plan.descriptions[name]
                if game.variant.ticket:  # which has no columns or diagonals
                    about = about.replace(", column or diagonal", "")
                picture, ways = picture_of(game.goal)
                patterns[name] = OfferedPattern(
                    label, about, picture, ways, name in usual, "+" in name
                )
    return Offer(game.variant, game.free_space, patterns)


def picture_of(goal: Goal) -> tuple[list[str], str]:
    cells = {cell for shape in goal.shapes[: goal.need] for cell in shape}
    ways = f"any {goal.need} of {len(goal.shapes):,}" if len(goal.shapes) > goal.need else ""
    return goal.draw(tuple(cells)), ways


def chosen_grid(form: Form, grids: Mapping[str, CardKind] = GRIDS) -> str:
    """The grid to draw the form for, even if the form is wrong."""
    return form["grid"] if form["grid"] in grids else next(iter(grids))


def grid_keys(form: Form, grids: Mapping[str, CardKind] = GRIDS) -> dict[str, Any]:
    """The keys for the form's kind of card, and for its free centre or its strips."""
    grid = form.choice("grid", grids)
    keys, offered = dict(GRIDS[grid].keys), offer(grid)
    if offered.has_free_centre and form["numbered_centre"]:
        keys["free_space"] = False
    if offered.variant.ticket and form["singles"] != "on":
        keys["deck"] = "strips"
    return keys
