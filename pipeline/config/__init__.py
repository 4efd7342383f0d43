"""Overrides in, a validated plan out. The only layer that imports Hydra."""
