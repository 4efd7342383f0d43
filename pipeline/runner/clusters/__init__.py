"""All that talks to Dask and Slurm."""
