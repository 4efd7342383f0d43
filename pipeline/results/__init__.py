"""Tallies and odds in; a Dataset, its files, table and plots out. Only this layer imports xarray."""
