# @package _global_
# What do 1, 6 or 12 cards buy among 200?
cards: 200
my_cards: [1, 6, 12]
pattern: [line, blackout]
games: 200000
