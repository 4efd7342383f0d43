"""The game as frozen values. Imports nothing else of the package."""

from .bad_input import BadFile, Impossible, InputError, Problem
from .calling import Calling
from .deck import Deck
from .game import Game
from .goal import Goal
from .pattern import Drawing, Pattern, Shape
from .scenario import USUAL_QUESTION, Question, Scenario
from .ticket import Ticket
from .variant import Variant

__all__ = [
    "USUAL_QUESTION",
    "BadFile",
    "Calling",
    "Deck",
    "Drawing",
    "Game",
    "Goal",
    "Impossible",
    "InputError",
    "Pattern",
    "Problem",
    "Question",
    "Scenario",
    "Shape",
    "Ticket",
    "Variant",
]
