"""The games that tuning plays first, to see how long a game lasts with the untuned cards.

The tuned cards follow from these games, and people have printed them. So a seed must always give
the same calls here, whatever becomes of the simulation's stream. See also fixed_draws.py.
"""

import hashlib
from collections.abc import Iterator

import numpy as np

from ...rules import Game
from ..simulation.draws import Draws
from ..simulation.numpy_kernel import hands_of, play
from ..simulation.numpy_kernel.call import turns_to_times
from ..simulation.numpy_kernel.sampling import decode
from ..simulation.program import Bytes, compile_game
from ..simulation.stream import Bits
from ..tally import Counts

_GAMES = 20_000
_ROUND = 128  # games whose words are drawn, and refused, together


def pilot_histograms(game: Game, seed: int) -> Counts:
    """How many games end each stage on each call, (stage, call), among all of the game's deck."""
    program = compile_game(game)
    cards, draws = len(program.dealer.deck), program.caller.draws
    name = f"{game.not_nested.digest} {cards} {seed}"
    seeds = np.random.Philox(key=int.from_bytes(hashlib.sha256(name.encode()).digest()[:16]))
    rounds = min(2**13 // (cards * (1 + game.scoring_steps // 1000)), 255) | 1  # for each generator
    digits = []
    for number in range(-(-_GAMES // _ROUND)):
        if number % rounds == 0:
            outputs = _xoshiro(seeds.random_raw((4, 8)))
        digits.append(_digits(outputs, draws))
    called_at = turns_to_times(program.caller, decode(np.hstack(digits)[:, :_GAMES], draws))
    hands = hands_of(program, program.dealer.deck.T[..., None], _GAMES)
    endings = play(program, called_at, hands)
    return np.array([np.bincount(each.ended_at, minlength=game.calls) for each in endings])


def _digits(outputs: Iterator[Bits], draws: Draws) -> Bytes:
    """(digit, game) for one round, by the method of draws.py."""
    digits = np.empty((len(draws.bounds), _ROUND), np.uint8)
    for first, stop, product, threshold in draws.words.tolist():
        while True:
            words = np.concatenate([next(outputs) for _ in range(4)]).view(np.uint16)
            if (words * product >= threshold).all():
                break
        number = words.astype(int) * product >> 16
        digits[first:stop] = np.unravel_index(number, draws.bounds[first:stop].tolist())
    return digits


def _xoshiro(state: Bits) -> Iterator[Bits]:
    """The outputs of eight xoshiro256++ generators (Blackman and Vigna), given (4, generator)."""
    s0, s1, s2, s3 = state
    while True:
        total = s0 + s3
        yield (total << 23 | total >> 41) + s0
        s2, s3 = s2 ^ s0, s3 ^ s1
        s0, s1, s2, s3 = s0 ^ s3, s1 ^ s2, s2 ^ s1 << 17, s3 << 45 | s3 >> 19
