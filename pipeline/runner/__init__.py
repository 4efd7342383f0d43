"""A plan in, tallies and odds out. The only layer that imports Dask."""
