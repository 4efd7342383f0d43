# To repeat this run: python -m pipeline pay --config-dir THIS_FOLDER --config-name config
format_version: 1
cards: 1
free_space: null
variant: us75
pattern: line
calling: random
deck: random
games: 1000000
seed: 0
table: inputs/table/pay_table.csv
rule: highest
price: 1
exact: true
precision: null
won_by: false
within: []
kernel: auto
cluster: local
checkpoints: null
report: false
# The run wrote a file that has the digest 196b1b1cb6314341
# The run wrote a file that has the digest 12260a103bf22701
