# @package _global_
note: How many words make a game of the right length for a class?
cards: 30
games: 100000
hydra:
  sweeper:
    params:
      variant: classroom
      variant.size: 3,4,5
      variant.balls: 25,30,40,50,60,75
