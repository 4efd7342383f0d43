# To repeat this run: python -m pipeline night --config-dir THIS_FOLDER --config-name config
format_version: 1
cards: 1
free_space: false
variant: us75
pattern: line
calling: random
deck: random
games: 5000
seed: 26959
price: 5
programme: inputs/programme/programme.json
players: 2
cards_each: 1
costs: 0
seconds: 9
pause: 0
books: 2
exact: true
precision: null
won_by: false
within: []
kernel: auto
cluster: local
checkpoints: null
report: true
# The run wrote a file that has the digest a77b9eb0ec934d9c
# The run wrote a file that has the digest 437f29c224bf4a44
