# The config of a run that names no other. It sets nothing, so every key has its default:
# `python -m pipeline --cfg job` prints them, and docs/configuration.md explains them.
