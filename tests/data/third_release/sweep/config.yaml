# To repeat this run: python -m pipeline --config-dir THIS_FOLDER --config-name config
format_version: 1
cards: [12, 30]
free_space: null
variant: uk90
pattern: blackout
calling: random
deck: strips
games: 2000
seed: 0
nested: true
minutes: 10
exact: true
precision: null
won_by: false
within: [40]
kernel: numpy
cluster: local
checkpoints: null
report: false
# The run wrote a file that has the digest c58669d3f7a8bbde
