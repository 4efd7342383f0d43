# @package _global_
note: How long do a line, two lines and a full house take in a 90-ball hall?
variant: uk90
deck: strips
pattern: line+double_line+full_house
cards: [6, 30, 60, 150, 300, 600, 1200, 3000]
games: 100000
