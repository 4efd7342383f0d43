"""From a row of checked values to a point, with the reason if that combination cannot exist."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ..formats.callings import parse_calling
from ..formats.cards import CardSet, read_cards
from ..formats.documents import Document
from ..formats.patterns import MODIFIERS, parse_pattern, with_settings
from ..formats.values import blaming, canonical
from ..formats.variants import parse_variant, usual_free_space
from ..keys import KEYS, MAX_GAMES
from ..plan import Label, Point
from ..rules import Game, Goal, Impossible, InputError, Pattern, Scenario, Variant
from .catalog import Choice
from .own_values import own_value
from .resolve import Row

MAX_SIMULATED_CARDS = 10**6
USUAL_GAMES = 10**6


@dataclass(frozen=True)
class Option:
    """A choice of a group, with the sub-keys that were set for it."""

    choice: Choice
    settings: tuple[tuple[str, Label], ...]

    @classmethod
    def of(cls, group: str, row: Row) -> "Option":
        prefix = f"{group}."
        settings = [(key.removeprefix(prefix), row[key]) for key in row if key.startswith(prefix)]
        return cls(row[group], tuple(settings))

    def without(self, name: str) -> "Option":
        return Option(self.choice, tuple(each for each in self.settings if each[0] != name))

    @property
    def document(self) -> Document:
        choice = self.choice
        for name, _ in self.settings:
            if name not in choice.sub_keys:
                keys = ", ".join(choice.sub_keys)
                raise InputError(
                    f"{choice.group}.{name} does not apply to {choice}, whose keys are {keys}; "
                    "drop it, or give it to just the choices that have it with points="
                )
        if choice.group == "pattern":
            return with_settings(choice.document, dict(self.settings))
        return choice.document | dict(self.settings)


class PointMaker:
    """Each part is parsed once, and shared by the points that have it."""

    def __init__(self, rows: Sequence[Row], precision: float | None) -> None:
        self.auto_games = USUAL_GAMES if precision is None else MAX_GAMES
        self._variant, self._pattern = cache(_variant), cache(_pattern)
        self._goal, self._game = cache(self._lay_pattern), cache(self._make_game)
        self.warnings: list[str] = []
        grids: dict[Choice, dict[Option, None]] = {}
        for row in rows:
            grids.setdefault(row["deck"], {})[Option.of("variant", row)] = None
        self._decks = {deck: self._read(deck, options) for deck, options in grids.items()}

    def labels(self, row: Row, keys: Iterable[str]) -> dict[str, Label] | None:
        """What each of `keys` comes to; None if the row asks for all the cards of no deck."""
        variant = Option.of("variant", row)
        found = {
            key: value.label if isinstance(value, Choice) else value for key, value in row.items()
        }
        if found["cards"] == "all":
            sets = [each for each in self._decks[row["deck"]].values() if isinstance(each, CardSet)]
            if not sets:
                return None
            found["cards"] = len(sets[0].ids)
        if found["games"] == "auto":
            found["games"] = self.auto_games
        if found["free_space"] is None:
            document = variant.document
            with blaming(str(variant.choice)):
                found["free_space"] = usual_free_space(document)
        for key in keys:
            if key not in found:  # other points set it
                group = KEYS[key].group
                document = Option.of(group, row).document if group != key else {}
                with blaming(str(row.get(group, ""))):
                    found[key] = own_value(key, document, variant.document)
        return {key: found[key] for key in keys}

    def point(self, row: Row, labels: dict[str, Label]) -> Point:
        # The deck comes first among the columns of summary.csv that are not swept.
        coordinates = {KEYS[key].coordinate: labels[key] for key in ("deck", *labels)}
        cards, games, deck = int(labels["cards"]), int(labels["games"]), row["deck"]
        options = [Option.of(group, row) for group in ("variant", "pattern", "calling")]
        made = self._game(*options, deck, bool(labels["free_space"]))
        if isinstance(made, Impossible):
            return Point(coordinates, None, str(made))
        game, card_ids = made
        try:
            with blaming(str(deck)):
                scenario = Scenario(game, cards)
        except Impossible as error:
            return Point(coordinates, None, str(error))
        if games and cards > MAX_SIMULATED_CARDS:
            raise InputError(
                f"cards={cards} is past the limit of {MAX_SIMULATED_CARDS:,} for simulation; "
                "add games=0 for the exact answers alone"
            )
        return Point(coordinates, scenario, "", games, row["seed"], card_ids)

    def meaning(self, choice: Choice) -> object:
        """What a choice stands for, however its file is written; None for a deck not read."""
        if choice.group == "deck":
            read = self._decks.get(choice, {}).values()
            cards = [(each.deck.numbers, each.ids) for each in read if isinstance(each, CardSet)]
            return "random" if choice.copy is None else next(iter(cards), None)
        if choice.group == "pattern":
            pattern = self._pattern(Option(choice, ()))
            shapes = (
                (
                    shape.drawing.rows,
                    shape.drawing.columns,
                    sorted(shape.drawing.cells),
                    shape.kind,
                    *(getattr(shape, modifier) for modifier in MODIFIERS),
                )
                for shape in pattern.shapes
            )
            return sorted(shapes), pattern.need
        settings = choice.document.items()
        return sorted((key, canonical(value)) for key, value in settings if key != "description")

    def _make_game(
        self, variant: Option, pattern: Option, calling: Option, deck: Choice, free: bool
    ) -> tuple[Game, tuple[str, ...]] | Impossible:
        """The game and the ids of its deck's cards, or why there is no such game."""
        # Read first, so that a broken file is refused even if all its points are skipped.
        scheme = calling.document
        shapes = pattern.without("need")
        own_need = self._pattern(shapes).need
        need = dict(pattern.settings).get("need", own_need)
        try:
            grid = self._variant(variant)
            with blaming(str(pattern.choice)):
                goal = replace(self._goal(shapes, grid), need=int(need))
            with blaming(str(calling.choice)):
                order = parse_calling(scheme, grid, goal, free)
            with blaming(str(variant.choice if grid.centre is None else pattern.choice)):
                game = Game(grid, goal, free, order)
            card_set = self._decks[deck].get(variant)
            if card_set is None:
                return game, ()
            if isinstance(card_set, InputError):
                return Impossible(str(card_set))
            with blaming(str(deck)):
                return replace(game, deck=card_set.deck), card_set.ids
        except Impossible as error:
            return error

    def _lay_pattern(self, option: Option, variant: Variant) -> Goal:
        """The shapes on one grid, which points that differ only in `need` all share."""
        return replace(self._pattern(option), need=1).on(variant)

    def _read(self, deck: Choice, grids: Iterable[Option]) -> dict[Option, CardSet | InputError]:
        """The file's cards on each grid. A file that fits none of them is bad input."""
        read: dict[Option, CardSet | InputError] = {}
        if deck.copy is None:
            return read
        for option in grids:
            try:
                variant = self._variant(option)
            except Impossible:
                continue
            try:
                read[option] = card_set = read_cards(deck.copy, str(deck.path), variant)
                self.warnings += card_set.warnings
            except InputError as error:
                read[option] = error
        errors = [each for each in read.values() if isinstance(each, InputError)]
        if errors and len(errors) == len(read):
            raise errors[0]
        return read


def _variant(option: Option) -> Variant:
    document = option.document
    with blaming(str(option.choice)):
        return parse_variant(document)


def _pattern(option: Option) -> Pattern:
    document = option.document
    with blaming(str(option.choice)):
        return parse_pattern(document)
