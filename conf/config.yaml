# docs/configuration.md explains every key.
defaults:
  - variant: us75
  - pattern: line
  - calling: random
  - cluster: local
  - _self_

# These, and variant, pattern and calling, can be swept.
cards: 1
free_space: null  # the variant's
deck: random
games: auto
seed: 0

# Settings
exact: true
precision: null
won_by: false
within: []
kernel: auto
output: null  # outputs/<date>/<time>
checkpoints: outputs/checkpoints
report: true
