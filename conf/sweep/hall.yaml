# @package _global_
note: How long does a game last as the hall fills?
games: 100000
hydra:
  sweeper:
    params:
      cards: 1,2,5,10,20,50,100,200,500,1000
      pattern: line,four_corners,x,blackout
