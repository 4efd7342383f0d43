# @package _global_
note: How many calls does a win take, in every version of the well-known puzzle?
hydra:
  sweeper:
    params:
      cards: 1,5
      free_space: true,false
      pattern: line,plus,x
      calling: random,cyclic,column_b,column_n
