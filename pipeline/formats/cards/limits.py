"""How much a card file may hold. Every limit leaves room for MAX_CARDS_IN_FILE in any form."""

MAX_CARDS_IN_FILE = 100_000
MAX_BYTES = 128 * 2**20
MAX_TITLES = 100
MAX_ID_LENGTH = 100
