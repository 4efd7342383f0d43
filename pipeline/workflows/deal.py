"""One set of cards, from the request to its files: what `deal` does."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..config.one_point import plan_one_point
from ..config.planning.settings import fields_among
from ..config.read.key_names import key_of
from ..engines.new_deck import deal_deck
from ..engines.simulation.single_games import SingleGames
from ..engines.tuning import check_tunable
from ..errors import SweepError
from ..formats.cards.limits import MAX_CARDS_IN_FILE
from ..formats.cards_csv import cards_csv
from ..formats.values import between, or_word
from ..plan.keys import MAX_GAMES
from ..plan.plan import Point
from ..results.cards_array import build_cards_array
from ..results.folder import OUTPUTS, new_folder
from ..rules import Deck, InputError, Scenario
from ..runner.trial import Trial, tune_and_try
from ..support.files import check_writable, content_of, write_atomically
from ..support.logs import RunLogger
from ..support.terminal import counted
from ..views.printed_cards import SIGNATURE, CallersSheet, cards_page, usual_per_page

if TYPE_CHECKING:
    from xarray import DataArray

log = RunLogger(__name__)

_CSV, _PAGE = "cards.csv", "cards.html"
_FEWEST_GAMES = 10_000  # ten for each card of the largest tuned set


@dataclass(frozen=True)
class DealRequest:
    point: Point
    warnings: tuple[str, ...]
    output: Path | None
    tune: bool = False
    games: int | str = "auto"  # on which tuning is judged
    per_page: int | None = None
    title: str | None = None


def read_request(
    overrides: Sequence[str], keys: Mapping[str, Any], config_dir: Path | None, config_name: str
) -> DealRequest:
    given = dict(keys) | {key_of(each): each.partition("=")[2] for each in overrides}
    games = or_word("auto", between(_FEWEST_GAMES, MAX_GAMES))("games", given.get("games", "auto"))
    plan, point = plan_one_point("deal", overrides, keys, config_dir, config_name, {"cards": "all"})
    own = fields_among(DealRequest, {**plan.config, "games": games})
    request = DealRequest(point, plan.warnings, plan.settings.output, **own)
    if int(point.labels["cards"]) > MAX_CARDS_IN_FILE:
        raise InputError(
            f"cards={point.labels['cards']} is past the limit for a file of cards",
            f"use at most {MAX_CARDS_IN_FILE:,}",
        )
    if "games" in given and not request.tune:
        raise InputError("games only says how well tuning is measured", "drop it, or add tune=true")
    if point.card_ids and request.tune:
        raise InputError(
            "tune=true designs new cards, and deck= prints a file's as they are", "drop one of them"
        )
    return request


@dataclass(frozen=True)
class Dealt:
    deck: Deck
    ids: tuple[str, ...]
    about: str  # where the cards came from, in a line
    trials: list[Trial]  # for each stage, if the cards were tuned

    def to_array(self) -> "DataArray":
        attrs: dict[str, Any] = {"description": self.about}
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

    if game.deck is not None:
        if not game.deck.rows_known:
            raise InputError(
                f"deck {point.labels['deck']} lists each ticket's numbers in rising order, so "
                "their rows are unknown and cannot be printed",
                "list them row by row",
            )
        deck = Deck(game.deck.variant, game.deck.cards[:cards].tobytes())
        about = f"{counted(cards, 'card')}, deck={point.labels['deck']}"
        return Dealt(deck, point.card_ids[:cards], about, [])

    ids = tuple(str(number) for number in range(1, cards + 1))
    about = f"{counted(cards, 'card')}, variant={point.labels['variant']} seed={seed}"
    if game.variant.words:
        about += f", from {counted(game.variant.balls, 'word')}"
    if game.strips:
        about += f", in strips of {game.strip_size}"
    deck = deal_deck(game, cards, seed)
    if not request.tune:
        return Dealt(deck, ids, about, [])

    check_tunable(scenario)
    if request.output is not None:
        _check_nothing_is_lost(request.output, None)  # now, rather than after the work
    deck, trials = tune_and_try(scenario, deck, seed, request.games)
    if any(trial.p_tie[1] >= trial.p_tie[0] > 0 for trial in trials):
        log.warning("tuning did not lower the ties in these games")
    return Dealt(deck, ids, f"{about}, tuned for {point.labels['pattern']}", trials)


def save_cards(dealt: Dealt, request: DealRequest) -> None:
    """Write cards.csv and cards.html to the request's folder, or else to outputs/<date>/<time>."""
    point, folder = request.point, request.output
    assert point.scenario is not None
    table = cards_csv(dealt.deck, dealt.ids)
    if folder is not None:
        _check_nothing_is_lost(folder, table)
    per_page = request.per_page or usual_per_page(
        dealt.deck.variant, point.scenario.game.strip_size
    )
    caller = _callers_sheet(point.scenario, point.seed, dealt.about)
    page = cards_page(dealt.deck, dealt.ids, caller, per_page, request.title or "")
    try:
        folder = folder or new_folder(datetime.now())
        is_reprint = (folder / _PAGE).exists()
        write_atomically({folder / _CSV: table, folder / _PAGE: page})
    except OSError as error:
        raise SweepError(
            f"cannot write to {folder or OUTPUTS} ({error.strerror}); "
            "make room or choose another output"
        ) from None
    log.info(f"cards: {folder / _CSV}")
    note = " (replaced; the cards are the same)" if is_reprint else ""
    log.info(f"print: {folder / _PAGE}{note}")


def _callers_sheet(scenario: Scenario, seed: int, about: str) -> CallersSheet:
    one_game = SingleGames(scenario, seed).play(["ball"], 0, 1)
    calls = [ball for ball in one_game["ball"][0].tolist() if ball]
    calling, wild = scenario.game.calling, []
    if calling.wild:
        balls = range(1, scenario.game.variant.balls + 1)
        group = calling.wild_group(calls[0])
        wild = [ball for ball in balls if calling.wild_group(ball) == group and ball != calls[0]]
    return CallersSheet(about, calls, wild)


def _check_nothing_is_lost(folder: Path, table: bytes | None) -> None:
    """Only our own files, of the very same cards, may be written over. None is unknown cards."""
    same_cards = content_of(folder / _CSV) == table
    is_reprint = same_cards and SIGNATURE.encode() in content_of(folder / _PAGE)
    for name, may_go in ((_CSV, same_cards), (_PAGE, is_reprint)):
        if os.path.lexists(folder / name) and not may_go:
            raise InputError(
                f"output={folder} would overwrite {folder / name}, whose cards may be in use",
                "choose another folder, or move that file away",
            )
