"""One set of cards, from the request to its files: what `deal` does."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ...engines.new_deck import deal_deck
from ...engines.tuning import check_tunable
from ...errors import SweepError
from ...formats.cards_csv import cards_csv
from ...formats.set_record import (
    CARDS_CSV,
    CARDS_PAGE,
    SetRecord,
    name_of,
    numbered,
    records_as_json,
)
from ...plan.keys import KEYS
from ...results.folder import OUTPUTS, new_folder
from ...results.set_folder import SetFolder
from ...rules import Deck, InputError
from ...support.files import check_writable
from ...support.logs import RunLogger
from ...support.terminal import counted, say
from ..common.sets import calls_of
from ..verb import Typed
from .dataset import build_cards_array
from .page import cards_page
from .request import DealRequest, read_request
from .trial import Trial, tune_and_try

if TYPE_CHECKING:
    from xarray import DataArray

log = RunLogger(__name__)


@dataclass(frozen=True)
class Dealt:
    deck: Deck
    record: SetRecord  # its code is that of the whole set, even if these are only its first cards
    about: str  # where the cards came from, in a line that does not give the seed away
    trials: list[Trial]  # for each stage, if the cards were tuned

    def to_array(self) -> "DataArray":
        record = self.record
        attrs: dict[str, Any] = {"description": self.about, "seed": record.seed}
        attrs |= {"code": record.code, "record": records_as_json([record]).decode()}
        if self.trials:
            last = self.trials[-1]
            attrs["games"] = last.after.games
            attrs["p_tie_before"], attrs["p_tie"] = last.p_tie
            attrs["best_over_worst_before"], attrs["best_over_worst"] = last.best_over_worst
        return build_cards_array(self.deck, record.ids, attrs)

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


def command(typed: Typed) -> None:
    request = read_request(typed.read())
    dealt = deal_cards(request, will_write=True)
    say(dealt.to_text())
    save_cards(dealt, request)


def deal_cards(request: DealRequest, will_write: bool) -> Dealt:
    if will_write:
        check_writable("output", request.folder.path if request.folder else OUTPUTS)
    for warning in request.planned.plan.warnings:
        log.warning(warning)
    if (whole := request.planned.scenario.game.deck) is not None:
        return _from_a_file(request, whole)

    _, point, scenario, *_ = request.planned
    game, cards = scenario.game, scenario.cards
    about = f"{counted(cards, 'card')}, variant={point.labels['variant']}{_other_rules(request)}"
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
    deck, trials = deal_deck(game, cards, point.seed), list[Trial]()
    if request.tune:
        check_tunable(scenario)
        if request.folder and request.folder.seed_of(CARDS_CSV) != point.seed:
            request.folder.check({CARDS_CSV: None})  # now, rather than after the work
        deck, trials = tune_and_try(scenario, deck, point.seed, request.games)
        if any(trial.p_tie[1] >= trial.p_tie[0] > 0 for trial in trials):
            log.warning("tuning did not lower the ties in these games")
        about += f", tuned for {point.labels['pattern']}"
    record = replace(_record(request, deck.code, numbered(cards)), strip_size=game.strip_size)
    return Dealt(deck, record, about, trials)


def _from_a_file(request: DealRequest, whole: Deck) -> Dealt:
    _, point, scenario, _, earlier = request.planned
    if not whole.rows_known:
        raise InputError(
            f"deck {point.labels['deck']} lists each ticket's numbers by column, so their rows "
            "are unknown and cannot be printed",
            "list them row by row",
        )
    cards = scenario.cards
    record = _record(request, whole.code, point.card_ids[:cards])
    if earlier and earlier.is_of(whole):
        record = replace(record, code=earlier.code, code_of_all=earlier.code_of_all)
        record = replace(record, strip_size=earlier.strip_size, book_size=earlier.book_size)
    if earlier and earlier.is_for(point.labels["pattern"]):
        record = replace(record, game=earlier.game)
    about = f"{counted(cards, 'card')}, deck={point.labels['deck']}{_other_rules(request)}"
    return Dealt(Deck(whole.variant, whole.cards[:cards].tobytes()), record, about, [])


def _other_rules(request: DealRequest) -> str:
    """Those that the caller must know, as they are not the usual ones and no card shows them."""
    rules = request.planned.maker.rules_of(request.planned.point)
    return "".join(
        f" {key}={name_of(rules[key])}"
        for key in ("pattern", "calling", "prizes")
        if rules[key] != KEYS[key].default
    )


def _record(request: DealRequest, code: str, ids: tuple[str, ...]) -> SetRecord:
    _, point, scenario, maker, earlier = request.planned
    rules, seed = maker.rules_of(point), point.seed
    in_folder = request.folder.earlier if request.folder else ()
    same_set = [earlier, *(each for each in in_folder if each.file == CARDS_CSV)]
    calls = calls_of(scenario, name_of(rules["calling"]), seed, seed, *same_set)
    layout = {"title": request.title, "free_text": request.free_text, "per_page": request.per_page}
    layout = {key: value for key, value in layout.items() if value}
    return SetRecord(CARDS_CSV, code, ids, rules, seed, calls, layout=layout)


def save_cards(dealt: Dealt, request: DealRequest) -> None:
    """Write the files of a deal to the request's folder, or else to outputs/<date>/<time>."""
    folder, record = request.folder, dealt.record
    table = cards_csv(dealt.deck, record.ids)
    page = cards_page(request.planned.scenario.game, dealt.deck, record, dealt.about)
    try:
        folder = folder or SetFolder(new_folder(datetime.now()))
        is_reprint = (folder.path / CARDS_PAGE).exists()
        folder.save({CARDS_CSV: table}, page, [record])
    except OSError as error:
        cause = f"cannot write to {folder.path if folder else OUTPUTS} ({error.strerror})"
        raise SweepError(cause, fix="make room or choose another output") from None
    log.info(f"cards: {folder.path / CARDS_CSV} (set {record.code})")
    note = " (replaced; the cards are the same)" if is_reprint else ""
    log.info(f"print: {folder.path / CARDS_PAGE}{note}")
