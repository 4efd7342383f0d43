description: only the balls of column O
draw: shuffled
columns: O
