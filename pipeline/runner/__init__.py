"""A plan in, an outcome out: which tasks to run, and the checkpoints that keep them."""
