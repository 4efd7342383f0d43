# @package _global_
note: How long does an evening of staged games take?
pattern: line+double_line+blackout
cards: [30, 100, 300]
games: 100000
