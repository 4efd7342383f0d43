"""Answers in; a Dataset, its files, table and plots out. The only layer that imports xarray."""
