# To repeat this run: python -m pipeline --config-dir THIS_FOLDER --config-name config
format_version: 1
variant: us75
pattern: x_or_plus
calling: random
deck: random
free_space: null
cards: [2, 5]
games: 300
seed: 0
prizes: 1
my_cards: 0
nested: true
exact: false
precision: null
won_by: false
within: []
max_winners: 20
cluster: local
checkpoints: sweep/checkpoints
encoding: null
report: false
note: null
# The run wrote a file that has the digest 24c1c39c91b0e4cb
