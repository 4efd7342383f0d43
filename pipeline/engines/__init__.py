"""Scenario in, counts or exact odds out. This package and `rules` are all that a worker runs."""
