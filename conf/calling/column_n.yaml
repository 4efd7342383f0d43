description: only the balls of column N
draw: shuffled
columns: N
