"""The fast kernel. It takes the NumPy kernel's steps on a round of LANES games at once.

Each lane of a vector is a game. The exception is a *hand* of GROUP strips, which is dealt and
scored in GROUP rows, each with a few of the games. There a group of lanes has all the strips of one
game, so that one instruction can look up all their balls. The games are the same either way.
"""

from .loops import count, form_to_compile

__all__ = ["count", "form_to_compile"]
