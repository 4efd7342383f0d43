"""Plumbing that knows nothing of bingo: files, logs and the terminal."""
