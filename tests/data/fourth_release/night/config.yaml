# To repeat this run: python -m pipeline night --config-dir THIS_FOLDER --config-name config
format_version: 1
variant: us75
pattern: line
calling: random
deck: strips
free_space: null
cards: 1
games: 200
seed: 3
prizes: 1
my_cards: 0
nested: true
price: 5
programme: inputs/programme/programme.csv
players: 2
cards_each: 1
costs: 0
nights: 4
seconds: 10
pause: 60
exact: true
precision: null
won_by: false
within: []
max_winners: 20
cluster: local
checkpoints: null
encoding: null
report: false
note: null
books: 2
first_books: 2
# The run wrote a file that has the digest a52456d53ad0483c
# The run wrote a file that has the digest 4d9cf0ae709fb887
