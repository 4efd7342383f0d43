# @package _global_
# How many calls make a blackout jackpot fall one night in 20?
games: 0
within: [52, 53, 54, 55, 56, 57, 58, 59]
hydra:
  sweeper:
    params:
      cards: 50,100,200,500,1000,2000
      pattern: blackout
