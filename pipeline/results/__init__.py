"""An outcome in; a Dataset, its NetCDF and its CSV out."""
