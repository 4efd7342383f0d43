# @package _global_
note: Do rows or columns win more often in a crowd?
games: 200000
won_by: true
hydra:
  sweeper:
    params:
      cards: 1,3,10,30,100,300,1000
