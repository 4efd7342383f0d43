# @package _global_
note: How many spare prizes do ties call for?
games: 100000
hydra:
  sweeper:
    params:
      cards: 10,30,100,300,1000
      pattern: line,four_corners,blackout
