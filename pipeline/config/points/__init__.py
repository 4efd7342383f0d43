"""Turn the values of the keys into checked points and settings."""
