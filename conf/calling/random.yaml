description: every ball, in random order
draw: shuffled
