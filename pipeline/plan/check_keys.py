"""The keys that only `check` takes. They are read once the game, and so its balls, are known."""

from .key import Key


def _as_typed(name: str, help: str) -> Key:
    return Key(name, "literal", lambda _, value: str(value), help=help, verbs=("check",))


CHECK_KEYS = [
    _as_typed("called", "the balls so far, in order: 62,16,6 or O62,I16,B6, words, or a file"),
    _as_typed("card", "the id of a card that claims to have won"),
    _as_typed("sold", "the cards in play, as in 1-240,301 or books:1-14; all unless set"),
]
