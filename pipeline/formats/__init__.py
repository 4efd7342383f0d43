"""Users' files, read into the values of `rules`: cards, patterns, callings and variants."""
