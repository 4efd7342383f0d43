description: only the balls of column B
draw: shuffled
columns: B
