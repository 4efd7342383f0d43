"""The screens that turn a form into an answer, with a module for each."""

from . import cards, odds

SCREENS = (odds.SCREEN, cards.SCREEN)
