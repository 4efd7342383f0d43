# To repeat this run: python -m pipeline night --config-dir THIS_FOLDER --config-name config
format_version: 1
cards: 1
free_space: null
variant: us75
pattern: line
calling: random
deck: random
games: 5000
seed: 0
price: 10
programme: inputs/programme/programme.csv
players: [40, 80]
cards_each: 1
costs: 0
seconds: 10
pause: 60
start: '19:00'
exact: true
precision: null
won_by: false
within: []
kernel: auto
cluster: local
checkpoints: null
report: false
# The run wrote a file that has the digest 26e745801b02cff1
# The run wrote a file that has the digest 8ecc4326f214e61b
