"""Who won what: each accepted claim, with its share of the prize."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from math import floor
from typing import NamedTuple

from ...formats.set_record import GameOfANight
from ...formats.words import guarded
from ...rules.prizes import NOTHING, Amount
from ...views.money import prize_in_words, written
from .play import Claim


class Payout(NamedTuple):
    """A row of the sheet of winners."""

    game: int
    name: str
    pattern: str
    card: str
    book: int | None
    call: int
    prize: str  # the whole of it, in words
    shared_by: int
    payout: float | None  # if the prize is money


def _share(prize: Amount, takings: float, winners: int = 1) -> float:
    """Equal shares are rounded down to the cent, so that they never come to more than the prize."""
    return floor(round(100 * float(prize.of(takings)) / winners, 6)) / 100


def _in_words(prize: Amount, game: GameOfANight, books_sold: int) -> str:
    words = prize_in_words(prize, game.currency) if prize.is_something else ""
    if not prize.is_share:
        return words
    return f"{written(_share(prize, books_sold * game.price), game.currency)}, which is {words}"


def at_stake(game: GameOfANight, stage: int, call: int, books_sold: int) -> tuple[str, str]:
    """What a win on this call pays, and the limit that decides it. Either may be empty."""
    prizes = game.prizes
    prize = _in_words(prizes.paid(stage, call), game, books_sold)
    if stage < len(prizes.stages) - 1 or not prizes.limits:
        return prize, ""
    for limit, later in zip(prizes.limits, prizes.later, strict=True):
        if call <= limit:
            then = _in_words(later, game, books_sold)
            return prize, f"within {limit} calls" + (f", then {then}" if then else "")
    return prize, f"{'the consolation, ' if prize else ''}past the limit of {limit} calls"


def payouts(number: int, claims: Sequence[Claim], game: GameOfANight | None) -> Iterator[Payout]:
    """A row for each claim. The winners of a stage share what the earliest of them won."""
    for claim in claims:
        tied = [each for each in claims if each.stage == claim.stage]
        prize, words, money = NOTHING, "", None
        if game and (stage := int(claim.stage) - 1) < len(game.prizes.stages):
            prize = game.prizes.paid(stage, min(each.call for each in tied))
            words = _in_words(prize, game, tied[0].books_sold)
            if prize.is_something and not prize.words:
                money = _share(prize, tied[0].books_sold * game.price, len(tied))
        name, book = game.name if game else "", claim.book or None
        yield Payout(
            number, name, claim.pattern, claim.card, book, claim.call, words, len(tied), money
        )


def payouts_csv(rows: Iterable[Payout]) -> bytes:
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(Payout._fields)
    writer.writerows([guarded(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")
