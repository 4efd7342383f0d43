# @package _global_
note: Which call limit makes a jackpot fall 1 night in 10, 20 or 100?
games: 0
within: [52, 53, 54, 55, 56, 57, 58, 59]
hydra:
  sweeper:
    params:
      cards: 50,100,200,500,1000,2000
      pattern: blackout
