"""From the values of the keys to a point, with the reason if that combination cannot exist."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ...engines.simulation import why_not_simulated
from ...formats.callings import parse_calling
from ...formats.cards import CardSet
from ...formats.patterns import MODIFIERS, parse_stages, stages_of
from ...formats.values import blaming, canonical
from ...formats.variants import parse_variant, usual_free_space, variant_document
from ...plan.key import Key
from ...plan.keys import FILE_KEYS, MAX_GAMES
from ...plan.plan import Label, Point
from ...rules import Game, Goal, Impossible, InputError, Pattern, Question, Scenario, Shape, Variant
from ..choices.catalog import RANDOM_DECK, STRIPS, Choice
from ..choices.option import Option
from ..choices.own_values import own_value
from ..read.resolve import PointValues
from .settings import fields_among

MAX_SIMULATED_CARDS = 10**6
USUAL_GAMES = 10**6
_PARTS_OF_A_GAME = (*FILE_KEYS, "free_space")  # the game is built from these


class TooManyToPlay(InputError):
    """More cards than can be dealt, though a sweep could still give their exact answers."""


class PointMaker:
    """Each part is parsed once, and shared by the points that have it."""

    def __init__(
        self,
        wanted: Sequence[PointValues],
        precision: float | None,
        question: Question,
        table: Mapping[str, Key],
    ) -> None:
        self._question, self._table = question, table
        # For each deck that is played whole with my_cards: whether those are drawn or its first.
        self.draws_my_cards: dict[Choice, bool] = {}
        self.auto_games = USUAL_GAMES if precision is None else MAX_GAMES
        self._variant, self._pattern = cache(_variant), cache(_pattern)
        self._goal = cache(Pattern.on)
        # A cache of our own method would be a cycle, and keep thousands of parsed shapes alive.
        self._games: dict[object, tuple[Game, tuple[str, ...]] | Impossible] = {}
        self._values: dict[tuple[Label, ...], PointValues] = {}  # by a point's labels
        self.warnings: list[str] = []
        self._id_doubts: list[InputError] = []  # why a deck's ids may not name its cards
        self.impossible: list[Impossible] = []  # why each point without a scenario has none
        patterns = {values["pattern"] for values in wanted if "pattern" in values}
        self.is_staged = any(len(stages_of(choice.document)) > 1 for choice in patterns)
        grids: dict[Choice, dict[Option, None]] = {}
        for values in wanted:
            grids.setdefault(values["deck"], {})[Option.of("variant", values)] = None
        self._decks = {deck: self._read(deck, options) for deck, options in grids.items()}

    def labels(self, values: PointValues, keys: Iterable[str]) -> dict[str, Label] | None:
        """What each of `keys` comes to; None if the point asks for all the cards of no deck."""
        variant = Option.of("variant", values)
        found = {
            key: value.label if isinstance(value, Choice) else value
            for key, value in values.items()
        }
        if found["cards"] == "all":
            found["cards"] = self.size_of(values["deck"])
            if not found["cards"]:
                return None
        if found["prizes"] == "all":
            found["prizes"] = found["cards"]
        if found.get("games") == "auto":
            found["games"] = self.auto_games
        if found["free_space"] is None:
            document = variant.document
            with blaming(str(variant.choice)):
                found["free_space"] = usual_free_space(document)
        for key in keys:
            if key not in found:  # other points set it
                group = self._table[key].group
                document = Option.of(group, values).document if group != key else {}
                with blaming(str(values.get(group, ""))):
                    found[key] = own_value(self._table[key], document, variant.document)
        return {key: found[key] for key in keys}

    def points(self, values: PointValues, labels: dict[str, Label]) -> list[Point]:
        """A point for each stage of the game, with the label `stage` if any game has several."""
        coordinates = {self._table[key].coordinate: label for key, label in labels.items()}
        stages = range(1, len(stages_of(values["pattern"].document)) + 1)
        labelled = [coordinates | {"stage": n} if self.is_staged else coordinates for n in stages]
        self._values |= {tuple(each.values()): values for each in labelled}
        games = int(labels.get("games", 1))  # a verb may have a key of its own by that name
        try:
            scenario, card_ids = self._scenario(values, labels)
        except Impossible as error:
            self.impossible.append(error)
            return [Point(each, None, str(error)) for each in labelled]

        winnable = scenario.game.winnable_part
        played = None if winnable is None else replace(scenario, game=winnable)
        if games and scenario.cards > MAX_SIMULATED_CARDS:
            raise TooManyToPlay(
                f"cards={scenario.cards} is past the limit of {MAX_SIMULATED_CARDS:,} for "
                "simulation",
                "add games=0 for the exact answers alone",
            )
        if games and played and (why_not := why_not_simulated(played)):
            raise TooManyToPlay(why_not.cause, why_not.fix)
        return [
            Point(each, replace(scenario, game=game), "", games, values["seed"], card_ids, played)
            for each, game in zip(labelled, scenario.game.stages, strict=True)
        ]

    def check_ids(self) -> None:
        """Refuse a deck whose ids may not name its cards. A sweep needs none, but a claim does."""
        if self._id_doubts:
            raise self._id_doubts[0]

    def values_of(self, point: Point) -> PointValues:
        return self._values[tuple(point.labels.values())]

    def rules_of(self, point: Point) -> dict[str, Any]:
        """The keys of the point's game, for a record."""
        assert point.scenario is not None
        values, game = self.values_of(point), point.scenario.game
        return {
            "variant": {"name": values["variant"].label, **variant_document(game.variant)},
            "free_space": game.free_space,
            "calling": Option.of("calling", values).standing_alone,
            "pattern": Option.of("pattern", values).standing_alone,
            "prizes": values.get("prizes", 1),
        }

    def with_choices(self, point: Point, choices: Mapping[str, Choice], **others: Any) -> Point:
        """The last stage of another game, which has the rest of the point's keys.

        Sub-keys go with the choice that they were set for. A deck's file and a free centre stay
        only with a grid that can have them, and a deck of tickets says nothing of a card's centre.
        """
        values = dict(self.values_of(point))
        for group, choice in choices.items():
            if group == "pattern" or choice.spelling != values[group].spelling:
                values = {key: each for key, each in values.items() if f"{group}." not in key}
                values[group] = choice
        if values["variant"] is not (former := self.values_of(point)["variant"]):
            grids = [values["variant"]]
            if values["deck"].copy is not None:
                values["deck"] = RANDOM_DECK
                grids.append(former)
            if not all(usual_free_space(each.document | {"free_space": True}) for each in grids):
                values["free_space"] = None
        values |= others
        labels = self.labels(values, values)
        assert labels is not None
        return self.points(values, labels)[-1]

    def _scenario(
        self, values: PointValues, labels: dict[str, Label]
    ) -> tuple[Scenario, tuple[str, ...]]:
        """The whole game among its cards, and the ids of its deck's cards."""
        cards, deck = int(labels["cards"]), values["deck"]
        # Any other key goes straight to the field of `Game` or `Question` that has its name.
        others = {key: label for key, label in labels.items() if key not in _PARTS_OF_A_GAME}
        rules = fields_among(Game, others)
        question = replace(self._question, **fields_among(Question, others))
        if rules["prizes"] == cards > 1:  # one spelling, so that equal games share their counts
            rules["prizes"] = "all"
        variant, pattern, calling = (
            Option.of(group, values) for group in ("variant", "pattern", "calling")
        )
        parts = (variant, pattern, calling, deck, bool(labels["free_space"]), tuple(rules.items()))
        if parts not in self._games:
            self._games[parts] = self._make_game(*parts)
        made = self._games[parts]
        if isinstance(made, Impossible):
            raise replace(made)  # a copy, so that each point has a traceback of its own
        game, card_ids = made
        if 0 < question.my_cards < cards == len(card_ids):
            draws = values["cards"] != "all"
            if self.draws_my_cards.setdefault(deck, draws) != draws:
                raise InputError(
                    f"cards=all gives the player the first cards of {deck}, and cards={cards} "
                    f"draws them at random, but both would be labelled {cards}",
                    "run them apart",
                )
            question = replace(question, draws_my_cards=draws)
        with blaming(str(deck) if game.deck and cards > len(game.deck) else ""):
            return Scenario(game, cards, question), card_ids

    def size_of(self, deck: Choice) -> int:
        """How many cards it has; 0 if it is no file."""
        read = self._decks[deck].values()
        return next((len(each.ids) for each in read if isinstance(each, CardSet)), 0)

    def meaning(self, choice: Choice) -> object:
        """What a choice stands for, however its file is written; None for a deck not read."""
        if choice.group == "deck":
            read = self._decks.get(choice, {}).values()
            cards = [(each.deck.numbers, each.ids) for each in read if isinstance(each, CardSet)]
            return choice.label if choice.copy is None else next(iter(cards), None)
        if choice.group == "pattern":
            return [_in_one_order(stage) for stage in self._pattern(Option(choice, ()))]
        settings = choice.document.items()
        return sorted((key, canonical(value)) for key, value in settings if key != "description")

    def _make_game(
        self,
        variant: Option,
        pattern: Option,
        calling: Option,
        deck: Choice,
        free: bool,
        rules: tuple[tuple[str, Any], ...],
    ) -> tuple[Game, tuple[str, ...]] | Impossible:
        """The game and the ids of its deck's cards, or why there is no such game."""
        # Read first, so that a broken file is refused even if all its points are skipped.
        scheme = calling.document
        *earlier, last = self._pattern(pattern.without("need"))
        need = int(dict(pattern.settings).get("need", last.need))
        try:
            card_set = self._decks.get(deck, {}).get(variant)
            grid = (
                card_set.deck.variant if isinstance(card_set, CardSet) else self._variant(variant)
            )
            with blaming(str(variant.choice)):
                grid.check_filled(free)
            with blaming(str(pattern.choice), "pattern"):
                goals = self._goals([*earlier, replace(last, need=need)], grid)
            with blaming(str(calling.choice)):
                order = parse_calling(scheme, grid, goals, free)
            with blaming(str(variant.choice if grid.centre is None else pattern.choice)):
                game = Game(grid, goals[-1], free, order, earlier=goals[:-1], **dict(rules))
            if deck is STRIPS:
                with blaming(str(deck)):
                    return replace(game, strips=True), ()
            if card_set is None:
                return game, ()
            if isinstance(card_set, InputError):
                return Impossible(card_set.cause, card_set.fix)
            with blaming(str(deck)):
                return replace(game, deck=card_set.deck), card_set.ids
        except Impossible as error:
            return error

    def _goals(self, stages: list[Pattern], variant: Variant) -> tuple[Goal, ...]:
        """Patterns that differ only in `need` share their shapes, of which there may be many."""
        goals = []
        for number, pattern in enumerate(stages, 1):
            with blaming(f"stage {number}" if len(stages) > 1 else ""):
                if pattern.overlap:
                    shapes = self._goal(replace(pattern, need=1), variant)
                    goals.append(replace(shapes, need=pattern.need))
                else:
                    goals.append(self._goal(pattern, variant))
        return tuple(goals)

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
                card_set = deck.cards(variant)
                if "balls" in dict(option.settings):
                    card_set = _with_balls(card_set, variant.balls, deck)
                read[option] = card_set
                self.warnings += card_set.warnings
                self._id_doubts += card_set.id_doubts
            except InputError as error:
                read[option] = error
        errors = [each for each in read.values() if isinstance(each, InputError)]
        if errors and len(errors) == len(read):
            raise errors[0]
        return read


def _variant(option: Option) -> Variant:
    document = option.document
    with blaming(str(option.choice), option.choice.group):
        variant = parse_variant(document)
    balls = dict(option.settings).get("balls", variant.balls)
    if balls != variant.balls:
        raise Impossible(f"variant.balls={balls}, but there are {variant.balls} words", "drop it")
    return variant


def _with_balls(card_set: CardSet, balls: int, deck: Choice) -> CardSet:
    """The caller may have more words than the cards show."""
    variant = card_set.deck.variant
    if balls < variant.balls:
        raise Impossible(
            f"variant.balls={balls}, but {deck} has {variant.balls} words",
            "drop it, with ~variant.balls if a preset or config sets it",
        )
    return replace(card_set, deck=replace(card_set.deck, variant=replace(variant, pool_size=balls)))


def _pattern(option: Option) -> tuple[Pattern, ...]:
    """The pattern of each stage."""
    document = option.document
    with blaming(str(option.choice), option.choice.group):
        return parse_stages(document)


def _in_one_order(pattern: Pattern) -> object:
    shapes = [
        (
            (shape.drawing.rows, shape.drawing.columns, sorted(shape.drawing.cells)),
            [getattr(shape, name) for name in ("kind", *MODIFIERS)],
            shape.any_cells or 0,
        )
        for shape in pattern.shapes
        if isinstance(shape, Shape)
    ]
    joined = [
        repr((shape.kind, sorted(repr(_in_one_order(part)) for part in shape.parts)))
        for shape in pattern.shapes
        if not isinstance(shape, Shape)
    ]
    return [*sorted(shapes), *sorted(joined)], pattern.need, pattern.overlap
