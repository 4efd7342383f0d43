# @package _global_
# How long does a game of line, two lines and full house take?
pattern: line+double_line+blackout
cards: [30, 100, 300]
games: 100000
