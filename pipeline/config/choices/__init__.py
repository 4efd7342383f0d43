"""Find the variant, pattern, calling scheme, deck or cluster that a name stands for."""
