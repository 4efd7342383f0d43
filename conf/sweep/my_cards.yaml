# @package _global_
note: What do more cards buy?
cards: 200
my_cards: [1, 6, 12]
pattern: [line, blackout]
games: 200000
