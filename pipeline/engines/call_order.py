"""The order of calls that a seed gives for a set of cards. It never changes: see fixed_draws.py."""

import numpy as np

from ..rules import Game
from .fixed_draws import FixedDraws
from .simulation.numpy_kernel.call import turns_to_times
from .simulation.numpy_kernel.sampling import sample
from .simulation.program import blackout, compile_game, timed_balls


def order_of_calls(game: Game, cards: int, seed: int) -> list[int]:
    """The balls as they are drawn. Wild ones are left out, apart from the first."""
    every_ball = blackout(game.variant, game.calling)
    caller = compile_game(every_ball).caller
    # The order is the first of so many that are drawn together.
    copies = max(2**16 // cards, min(128, 2**21 // cards), 1)
    draws = FixedDraws(np.random.SeedSequence(seed, spawn_key=(cards, 0, 0)), copies)
    turns = sample(draws, caller.draws)[:, :1]
    times = turns_to_times(caller, turns.copy())
    drawn = zip(times[:, 0].tolist(), turns[:, 0].tolist(), timed_balls(every_ball), strict=True)
    return [ball for time, turn, ball in sorted(drawn) if time > 0 or turn == 0]
