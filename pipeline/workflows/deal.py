"""One set of cards, from the request to its files: what `deal` does."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engines.new_deck import deal_deck
from ..engines.tuning import check_tunable
from ..errors import SweepError
from ..formats.cards_csv import CARDS_CSV, cards_csv
from ..formats.deal_record import DealRecord, is_deal_record
from ..formats.variants import variant_document
from ..results.cards_array import build_cards_array
from ..results.folder import OUTPUTS, new_folder
from ..rules import Deck, InputError
from ..runner.trial import Trial, tune_and_try
from ..support.files import check_writable, content_of, write_atomically
from ..support.logs import RunLogger
from ..support.terminal import counted
from ..views.callers_sheet import callers_sheet
from ..views.printed_cards import (
    FREE,
    SIGNATURE,
    card_layout,
    cards_page,
    printed_cards,
    set_code,
    usual_per_page,
)
from .deal_request import RECORD, DealRequest, read_request

__all__ = ["DealRequest", "Dealt", "deal_cards", "read_request", "save_cards"]

if TYPE_CHECKING:
    from xarray import DataArray

log = RunLogger(__name__)

_PAGE = "cards.html"


@dataclass(frozen=True)
class Dealt:
    deck: Deck
    ids: tuple[str, ...]
    about: str  # where the cards came from, in a line
    trials: list[Trial]  # for each stage, if the cards were tuned
    seed: int
    code: str  # of the whole set, even if these are only its first cards
    strip_size: int = 1

    def to_array(self) -> "DataArray":
        attrs: dict[str, Any] = {"description": self.about, "seed": self.seed, "code": self.code}
        if self.trials:
            last = self.trials[-1]
            attrs["games"] = last.after.games
            attrs["p_tie_before"], attrs["p_tie"] = last.p_tie
            attrs["best_over_worst_before"], attrs["best_over_worst"] = last.best_over_worst
        return build_cards_array(self.deck, self.ids, attrs)

    def to_text(self) -> str:
        is_staged = len(self.trials) > 1
        tables = [
            _before_and_after(trial, f"stage {stage}, " if is_staged else "")
            for stage, trial in enumerate(self.trials, 1)
        ]
        return "\n\n".join([self.about, *tables])


def _before_and_after(trial: Trial, prefix: str) -> str:
    heading = prefix + counted(trial.after.games, "fresh game")
    ties_before, ties = trial.p_tie
    ratio_before, ratio = trial.best_over_worst
    return (
        f"{heading:36}   before    tuned\n"
        f"ties                                 {ties_before:8.2%} {ties:8.2%}\n"
        f"best card's wins over the worst's    {ratio_before:8.3f} {ratio:8.3f}"
        f"   (luck alone gives about {trial.best_over_worst_by_luck:.3f})"
    )


def deal_cards(request: DealRequest, will_write: bool) -> Dealt:
    point = request.point
    scenario, seed = point.scenario, point.seed
    assert scenario is not None
    game, cards = scenario.game, scenario.cards
    if will_write:
        check_writable("output", request.output or OUTPUTS)
    for warning in request.warnings:
        log.warning(warning)
    if will_write and not request.is_seeded:
        same = "order of calls" if game.deck else "cards and order of calls"
        log.info(
            f"note: seed={seed} gives the same {same} every time, and so the same winner; "
            "add seed=new for another game"
        )

    if game.deck is not None:
        if not game.deck.rows_known:
            raise InputError(
                f"deck {point.labels['deck']} lists each ticket's numbers by column, so "
                "their rows are unknown and cannot be printed",
                "list them row by row",
            )
        deck = Deck(game.deck.variant, game.deck.cards[:cards].tobytes())
        about = f"{counted(cards, 'card')}, deck={point.labels['deck']} seed={seed}"
        code, earlier = set_code(game.deck), request.earlier
        strip_size = earlier.strip_size if earlier and earlier.code == code else 1
        return Dealt(deck, point.card_ids[:cards], about, [], seed, code, strip_size)

    ids = tuple(str(number) for number in range(1, cards + 1))
    about = f"{counted(cards, 'card')}, variant={point.labels['variant']} seed={seed}"
    if game.variant.words:
        about += f", from {counted(game.variant.balls, 'word')}"
    if game.strips:
        about += f", in strips of {game.strip_size}"
        if last := cards % game.strip_size:
            about += f", the last with only {last}"
            log.warning(
                f"cards={cards} leaves the last strip with {last} of its {game.strip_size} cards, "
                f"so it lacks some balls; strips={cards // game.strip_size + 1} deals whole ones"
            )
    deck = deal_deck(game, cards, seed)
    if not request.tune:
        return Dealt(deck, ids, about, [], seed, set_code(deck), game.strip_size)

    check_tunable(scenario)
    if request.output is not None:
        _check_nothing_is_lost(request.output, None)  # now, rather than after the work
    deck, trials = tune_and_try(scenario, deck, seed, request.games)
    if any(trial.p_tie[1] >= trial.p_tie[0] > 0 for trial in trials):
        log.warning("tuning did not lower the ties in these games")
    about += f", tuned for {point.labels['pattern']}"
    return Dealt(deck, ids, about, trials, seed, set_code(deck))


def save_cards(dealt: Dealt, request: DealRequest) -> None:
    """Write the files of a deal to the request's folder, or else to outputs/<date>/<time>."""
    folder = request.output
    table = cards_csv(dealt.deck, dealt.ids)
    if folder is not None:
        _check_nothing_is_lost(folder, table)
    files = {CARDS_CSV: table, _PAGE: _page(dealt, request), RECORD: _record(dealt, request)}
    try:
        folder = folder or new_folder(datetime.now())
        is_reprint = (folder / _PAGE).exists()
        write_atomically({folder / name: content for name, content in files.items()})
    except OSError as error:
        raise SweepError(
            f"cannot write to {folder or OUTPUTS} ({error.strerror}); "
            "make room or choose another output"
        ) from None
    log.info(f"cards: {folder / CARDS_CSV} (set {dealt.code})")
    note = " (replaced; the cards are the same)" if is_reprint else ""
    log.info(f"print: {folder / _PAGE}{note}")


def _page(dealt: Dealt, request: DealRequest) -> bytes:
    assert request.point.scenario is not None
    variant, title = dealt.deck.variant, request.title or ""
    cards = printed_cards(dealt.deck, dealt.ids, dealt.code, dealt.strip_size)
    per_page = request.per_page or usual_per_page(variant, dealt.strip_size)
    layout = card_layout(variant, cards, per_page, title, request.free_text or FREE)
    sheet = callers_sheet(request.point.scenario, dealt.seed)
    return cards_page(
        layout, cards, per_page, sheet, title=title, about=dealt.about, code=dealt.code
    )


def _record(dealt: Dealt, request: DealRequest) -> bytes:
    labels = request.point.labels
    keys = {
        "variant": {"name": labels["variant"], **variant_document(dealt.deck.variant)},
        "free_space": labels["free_space"],
        "seed": dealt.seed,
        "title": request.title,
        "free_text": request.free_text,
        "per_page": request.per_page,
    }
    return DealRecord(dealt.code, dealt.strip_size, keys).to_bytes()


def _check_nothing_is_lost(folder: Path, table: bytes | None) -> None:
    """Only our own files, of the very same cards, may be written over. None is unknown cards."""
    same_cards = content_of(folder / CARDS_CSV) == table
    is_reprint = same_cards and SIGNATURE.encode() in content_of(folder / _PAGE)
    is_ours = is_deal_record(content_of(folder / RECORD))
    for name, may_go in ((CARDS_CSV, same_cards), (_PAGE, is_reprint), (RECORD, is_ours)):
        if os.path.lexists(folder / name) and not may_go:
            raise InputError(
                f"output={folder} would overwrite {folder / name}, whose cards may be in use",
                "choose another folder, or move that file away",
            )
