"""A hall's own cards. An uploaded file stays in the form, as the CSV that a set would have."""

from collections.abc import Mapping
from contextlib import suppress

from ..formats.cards import CardSet, read_cards
from ..formats.cards.word_cards import mostly_numbers
from ..formats.cards_csv import cards_csv
from ..rules import BadFile, InputError
from ..support.terminal import counted
from .form import Form, Upload
from .grids import GRIDS, CardKind, chosen_grid, offer
from .plain_words import notes_on_upload

FILE = "own cards.csv"
MAX_CARDS = 10_000  # in a set, new or uploaded
_FIELDS = ("own_cards", "grid")


def edit(form: Form, grids: Mapping[str, CardKind] = GRIDS) -> None:
    """Take in a file of cards, which also says what kind they are; or put those cards away."""
    if form["edit"] == "new_cards":
        form.keep_for_undo("Your own cards were put away.", _FIELDS)
        form["own_cards"] = ""
    elif upload := form.upload("cards_file"):
        form["edit"] = "cards_file"
        with form.blaming("cards_file"):
            grid, cards = _of_any_kind(upload, chosen_grid(form, grids), grids)
            _check(cards)
        if form["own_cards"]:
            form.keep_for_undo("Your own cards were replaced.", _FIELDS)
        form["grid"] = grid
        form["own_cards"] = cards_csv(cards.deck, cards.ids).decode("utf-8-sig")
        warnings = [InputError(each.partition(": ")[2]) for each in cards.warnings]
        form.notes["cards_file"] = notes_on_upload(upload.content, warnings)


def _of_any_kind(upload: Upload, chosen: str, grids: Mapping[str, CardKind]) -> tuple[str, CardSet]:
    try:
        return chosen, _read(upload, chosen)
    except InputError:
        for grid in grids:
            with suppress(InputError):
                cards = _read(upload, grid)
                # Cards of numbers that have a mistake would pass for cards of words.
                if not mostly_numbers(cards.deck.variant.words) or not grids[grid].of_words:
                    return grid, cards
        raise


def _read(upload: Upload, grid: str) -> CardSet:
    try:
        cards = read_cards(upload.content, f"cards{upload.suffix}", offer(grid).variant)
    except InputError as error:
        raise _with_its_place(error) from None
    if GRIDS[grid].of_words and not cards.deck.variant.words:
        raise BadFile("has numbers, and no words", "choose its kind of card above")
    return cards


def _check(cards: CardSet) -> None:
    """Refuse cards that could not be printed, or told apart in a claim."""
    if cards.id_doubts:
        raise _with_its_place(cards.id_doubts[0])
    if len(cards.ids) > MAX_CARDS:
        raise BadFile(f"has more than the limit of {MAX_CARDS:,} cards")
    if not cards.deck.rows_known:
        raise BadFile("does not say which row each number is in", "list each ticket row by row")


def _with_its_place(error: InputError) -> InputError:
    """The file is not shown, so the message keeps the card and the line, but not its name."""
    fault = error.cause.partition(": ")[2]
    kind = BadFile if fault.startswith(("has ", "is ")) else InputError
    return kind(fault, error.fix, plain_fix=error.plain_fix)


def about(form: Form) -> str:
    """The form's own cards in a few words, if it has any."""
    return counted(len(lines) - 1, "card") if (lines := form["own_cards"].splitlines()) else ""


def check(form: Form) -> None:
    """The kind of card may have been changed since the upload."""
    with form.blaming("cards_file"):
        try:
            cards = _read(Upload(".csv", form["own_cards"].encode()), chosen_grid(form))
        except InputError:
            raise InputError("your own cards are of another kind", "choose theirs above") from None
        _check(cards)
