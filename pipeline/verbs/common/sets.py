"""What `deal` and a night's books have in common: a set's seed, its calls and its folder."""

from contextlib import suppress
from pathlib import Path

from ...config.choices.sets import records_in
from ...config.read.resolve import Resolver
from ...engines.call_order import order_of_calls
from ...formats.set_record import SetRecord, name_of
from ...plan.keys import KEYS
from ...results.set_folder import SetFolder
from ...rules import InputError, Scenario
from ...rules.position import Position
from ...support.logs import RunLogger

log = RunLogger(__name__)


def set_folder(output: Path | None) -> SetFolder | None:
    return None if output is None else SetFolder(output, records_in(output))


def choose_seed(resolver: Resolver, file: str, reprinted: SetRecord | None = None) -> None:
    """Unless the user gave a seed, a new set gets a new one, and a set that exists keeps its own.

    So running a command again, with a correction, keeps the cards that its `output` has in `file`.
    It also keeps those of their rules that it does not give, and with them their calls.
    """
    seed, books = resolver.assignments["seed"], resolver.assignments.get("books")
    is_of_a_run = seed.file and seed.file.with_name("results.nc").exists()
    if is_of_a_run and not (books and books.file == seed.file):
        del resolver.assignments["seed"]  # that run printed nothing, and its report shows it
    elif resolver.is_given("seed"):
        return
    resolver.default_to("seed", reprinted.seed if reprinted else KEYS["seed"].parse("seed", "new"))
    output = None
    with suppress(InputError):  # the planner will say what is wrong with it
        output = resolver.values("output", {})[0]
    folder = set_folder(output)
    for kept in folder.earlier if folder and not reprinted else ():
        if kept.file == file:
            resolver.default_to("seed", kept.seed)
            for key in ("calling", "pattern", "prizes"):
                if key in kept.rules and key in resolver.table.taken:
                    resolver.default_to(key, kept.rules[key])
            log.info(f"{output} keeps its set of cards; for a new one, choose another output")


def calls_of(
    scenario: Scenario, calling: str, seed: int, game_seed: int, *earlier: SetRecord | None
) -> tuple[str, ...]:
    """The order of calls: that of an `earlier` record with this seed and calling, or a new one."""
    game = scenario.game
    balls = {game.variant.name_of(ball): ball for ball in Position(game).balls}
    for record in earlier:
        if record and (record.seed, name_of(record.rules.get("calling"))) == (seed, calling):
            with suppress(InputError, KeyError):  # its balls may not be those of this game
                if not Position(game, tuple(balls[name] for name in record.calls)).could_come_next:
                    return record.calls
    return tuple(map(game.variant.name_of, order_of_calls(game, scenario.cards, game_seed)))
