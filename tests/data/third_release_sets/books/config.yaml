# To repeat this run: python -m pipeline night --config-dir THIS_FOLDER --config-name config
format_version: 1
cards: 1
free_space: false
variant: us75
pattern: line
calling: cyclic
deck: random
games: 100
seed: 7
price: 0
programme: inputs/programme/p.yaml
players: 2
cards_each: 2
costs: 0
seconds: 10
pause: 60
books: 2
exact: true
precision: null
won_by: false
within: []
kernel: numpy
cluster: local
checkpoints: null
report: false
title: Friday
# The run wrote a file that has the digest 403ad10798b09299
# The run wrote a file that has the digest 19d5296fa18910fc
