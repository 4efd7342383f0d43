"""What the layers hand each other: the table of keys, a plan, its axes and its outcome."""
