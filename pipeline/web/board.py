"""What the caller's screen and the projector show of a game, as values for their templates."""

from contextlib import suppress
from typing import Any

from ..rules import Variant
from ..verbs.check import sentences
from ..verbs.check.marked_card import ball_name, marked_card
from ..verbs.check.payouts import at_stake
from ..views.callers_sheet import printed_letters, reading_order
from ..views.vocabulary import spoken_choice
from .form import Form, Invalid
from .grids import GRIDS, OfferedPattern, offer, picture_of
from .sitting import Sitting

_PLAIN_ROW = 10  # balls, on a board whose columns have no letters


def patterns_on(grid: str) -> dict[str, OfferedPattern]:
    return offer(grid).patterns if grid in GRIDS else {}


def stages_to_choose(sitting: Sitting) -> dict[str, str]:
    """The game's own, and then any other patterns that it may be played on for."""
    own = [name[0].upper() + name[1:] for name in sitting.whole_game().names.patterns]
    others = {
        name: each.label
        for name, each in patterns_on(sitting.grid).items()
        if not (sitting.night or each.is_staged or each.label.capitalize() in own)
    }
    return {str(number): name for number, name in enumerate(own, 1)} | others


def board(sitting: Sitting, form: Form) -> dict[str, Any]:
    """If the card that is being checked is not in play, the form is told so."""
    request, play = sitting.request, sitting.play
    position, standing = request.position, request.standing
    variant, record = position.game.variant, request.deck_ids.record
    picture, ways = picture_of(position.game.goal)
    grid = sitting.grid if variant.words else str(request.point.labels["variant"])
    pattern = request.names.patterns[0].capitalize(), picture, ways
    known = (p.about for p in patterns_on(grid).values() if (p.label, p.picture, p.ways) == pattern)
    stages = len(sitting.whole_game().names.patterns)
    stage = min(int(play.stage), stages) if play.stage.isdecimal() else 0
    calling = str(request.point.labels["calling"])
    values = {
        "sitting": sitting,
        "play": play,
        "position": position,
        "variant": variant,
        "names": request.names,
        "played_for": request.played_for,
        "code": record and record.code,
        "stage": stage,  # from 1; or 0 for a pattern that is not the game's own
        "stage_count": stages,
        "picture": picture,
        "about": ways and next(known, ways),
        "calling": "" if calling == "random" else spoken_choice(calling),
        "wild": sentences.wild_numbers(position),
        "is_quiz": bool(variant.words and variant.clues),
        "letters": "" if variant.words else printed_letters(variant),
        "rows": _rows(variant, position.balls),
        "said": [_said(sitting, variant, ball, call) for call, ball in enumerate(play.called)],
        "one_away": None if standing is None else int((standing.to_go == 1).sum()),
        "is_won": play.is_won(request),
        "paid": sitting.winners()[sitting.current],
        "stake": None,
        "claim": None,
    }
    if request.played_for:
        call = min((each.call for each in play.winners), default=len(play.called))
        books = play.winners[0].books_sold if play.winners else sitting.books_sold
        values["stake"] = at_stake(request.played_for, stage - 1, call, books)
    if sitting.checking and standing is not None:
        with suppress(Invalid), form.blaming("card"):
            values["claim"] = _claim(sitting, stage - 1)
    return values


def _claim(sitting: Sitting, stage: int) -> dict[str, Any]:
    request, play = sitting.request, sitting.play
    standing, names = request.standing, request.names
    place = request.place_in_play(sitting.checking)
    assert standing is not None
    card, call = names.ids[place], play.call_of_win(play.stage, request, place)
    findings = [sentences.verdict(standing, names, place, play.announced[play.stage])]
    if call and request.played_for:
        earliest = min([call, *(each.call for each in play.winners)])
        findings += sentences.prize_of_win(request.played_for, stage, earliest)
    return {
        "card": card,
        "book": request.deck_ids.book_of(card),
        "findings": findings,
        "is_good": bool(call),
        "is_accepted": any(each.card == card for each in play.winners),
        "marked": marked_card(standing, place),
    }


def _rows(variant: Variant, balls: list[int]) -> list[list[int]]:
    if variant.words:
        return [sorted(balls, key=lambda ball: reading_order(variant.name_of(ball)))]
    length = variant.pool_size if printed_letters(variant) else _PLAIN_ROW
    return [balls[at : at + length] for at in range(0, len(balls), length)]


def _said(sitting: Sitting, variant: Variant, ball: int, call: int) -> tuple[str, str]:
    """A ball and its name, or a word's question. The call picks among several, so it stays."""
    clues = variant.clues[ball - 1] if variant.clues else ()
    clue = clues[call % len(clues)] if clues else ""
    if variant.words:
        return clue or variant.name_of(ball), ""
    return ball_name(variant, ball), sitting.ball_names.get(str(ball), clue)
