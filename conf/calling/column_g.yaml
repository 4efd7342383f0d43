description: only the balls of column G
draw: shuffled
columns: G
