"""The screens that turn a form into an answer, with a module for each."""

from . import cards, night, odds, pay

SCREENS = (odds.SCREEN, pay.SCREEN, night.SCREEN, cards.SCREEN)
