"""Cross the axes into points, keeping the reason for each combination that cannot exist."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from ..formats.callings import parse_calling
from ..formats.cards import CardSet, read_cards
from ..formats.patterns import parse_pattern
from ..formats.values import blaming
from ..formats.variants import parse_variant, usual_free_space
from ..plan import Label, Point
from ..rules import Game, Goal, Impossible, InputError, Pattern, Scenario, Variant
from .axes import RULE_GROUPS, Axes, Option
from .catalog import Choice

MAX_SIMULATED_CARDS = 10**6


class PointMaker:
    """Each part is parsed once, however many points share it."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._options = {group: axes.options(group) for group in RULE_GROUPS}
        self._pattern = cache(_pattern)
        self._goal = cache(self._lay_pattern)
        self.warnings: list[str] = []
        self._decks = {deck.label: self._read(deck) for deck in axes.choices["deck"]}
        for option in self._options["pattern"]:
            self._pattern(option)  # a broken file is refused even if all its points are skipped

    def __iter__(self) -> Iterator[Point]:
        axes = self._axes
        for (variant, pattern, calling), deck, free in product(
            product(*self._options.values()), axes.choices["deck"], axes.free_space
        ):
            with blaming(str(variant.choice)):
                free = usual_free_space(variant.document) if free is None else free
            labels: dict[str, Label] = {"free_space": free, "deck": deck.label}
            labels |= variant.labels | pattern.labels | calling.labels
            game: Game | Impossible
            ids: tuple[str, ...] = ()
            try:
                game, ids = self._game(variant, pattern, calling, deck, free)
            except Impossible as error:
                game = error
            for count, games, seed in product(self._card_counts(deck), axes.games, axes.seed):
                here = labels | {"cards": count, "games": games, "seed": seed}
                try:
                    point = Point(here, _scenario(game, deck, count, games), "", games, seed, ids)
                except Impossible as error:
                    point = Point(here, None, str(error))
                yield point

    def _card_counts(self, deck: Choice) -> list[int]:
        sizes = [len(s.ids) for s in self._decks[deck.label].values() if isinstance(s, CardSet)]
        return [n for cards in self._axes.cards for n in (sizes[:1] if cards is None else [cards])]

    def _game(
        self, variant: Option, pattern: Option, calling: Option, deck: Choice, free: bool
    ) -> tuple[Game, tuple[str, ...]]:
        grid = _variant(variant)
        goal = self._goal(pattern, grid)
        with blaming(str(calling.choice)):
            order = parse_calling(calling.document, grid, goal, free)
        with blaming(str(variant.choice if grid.centre is None else pattern.choice)):
            game = Game(grid, goal, free, order)
        card_set = self._decks[deck.label].get(grid)
        if card_set is None:
            return game, ()
        if isinstance(card_set, InputError):
            raise Impossible(str(card_set))
        with blaming(str(deck)):
            return Game(grid, goal, free, order, card_set.deck), card_set.ids

    def _lay_pattern(self, option: Option, variant: Variant) -> Goal:
        pattern = self._pattern(option)
        with blaming(str(option.choice)):
            return pattern.on(variant)

    def _read(self, deck: Choice) -> dict[Variant, CardSet | InputError]:
        """The file's cards on each grid. A file that fits none of them is bad input."""
        read: dict[Variant, CardSet | InputError] = {}
        if deck.copy is None:
            return read
        for option in self._options["variant"]:
            try:
                variant = _variant(option)
            except Impossible:
                continue
            try:
                read[variant] = card_set = read_cards(deck.copy, str(deck.path), variant)
                self.warnings += card_set.warnings
            except InputError as error:
                read[variant] = error
        errors = [each for each in read.values() if isinstance(each, InputError)]
        if errors and len(errors) == len(read):
            raise errors[0]
        return read


def _variant(option: Option) -> Variant:
    with blaming(str(option.choice)):
        return parse_variant(option.document)


def _pattern(option: Option) -> Pattern:
    with blaming(str(option.choice)):
        return parse_pattern(option.document)


def _scenario(game: Game | Impossible, deck: Choice, cards: int, games: int) -> Scenario:
    if isinstance(game, Impossible):
        raise Impossible(str(game))
    with blaming(str(deck)):
        scenario = Scenario(game, cards)
    if games and cards > MAX_SIMULATED_CARDS:
        raise InputError(
            f"cards={cards} is past the limit of {MAX_SIMULATED_CARDS:,} for simulation; "
            "add games=0 for the exact answers alone"
        )
    return scenario
