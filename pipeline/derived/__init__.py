"""Figures that follow from those of games: time, money, and mixtures over the crowd."""
