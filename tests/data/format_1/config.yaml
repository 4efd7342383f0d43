# To repeat this run: python -m pipeline --config-dir THIS_FOLDER --config-name config
format_version: 1
cards: 2
free_space: null
variant: us75
pattern: [line, inputs/pattern/two_shapes.txt]
calling: random
deck: [random, inputs/deck/spreadsheet.csv]
games: 40000
seed: 0
exact: true
precision: null
won_by: true
within: [30]
kernel: numba
cluster: local
checkpoints: format_1/checkpoints
report: false
