"""What the user gave in, a checked plan out. The only layer that imports Hydra.

One way through: `merge` lays files, preset and overrides over the defaults; `resolve` gives each
point its own values; `planner` checks them.
"""
