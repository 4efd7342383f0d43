# To repeat this run: python -m pipeline --config-dir THIS_FOLDER --config-name config
format_version: 1
cards: [3, all]
free_space: null
variant: uk90
pattern: line+blackout
calling: random
deck: [strips, inputs/deck/tickets.json]
games: 2000
seed: 0
my_cards: 1
exact: true
precision: null
won_by: true
within: [60]
max_winners: 5
kernel: numba
cluster: local
checkpoints: null
report: false
