# @package _global_
# Why do rows win more often than columns in a crowd?
games: 200000
won_by: true
hydra:
  sweeper:
    params:
      cards: 1,3,10,30,100,300,1000
