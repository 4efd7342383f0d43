"""How much a card file may hold. Every limit leaves room for MAX_CARDS_IN_FILE in any form."""

from ...rules import InputError

MAX_CARDS_IN_FILE = 100_000
MAX_BYTES = 128 * 2**20
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_LINES = 20 * MAX_CARDS_IN_FILE
MAX_LINE_LENGTH = 10_000
MAX_SHEET_CELLS = 30_000_000  # empty ones too, at 32 bytes each
MAX_NOTE_LINES = 50
MAX_TITLES = 100
MAX_ID_LENGTH = 100


def too_many(what: str = "cards", limit: int = MAX_CARDS_IN_FILE) -> InputError:
    return InputError(f"has more than the limit of {limit:,} {what}", "use a part of the file")
