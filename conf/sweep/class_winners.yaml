# @package _global_
note: How long does a class play until one, five or all have won?
variant: classroom
variant.balls: [30, 40, 50]
cards: 30
prizes: [1, 5, all]
max_winners: 31
games: 100000
