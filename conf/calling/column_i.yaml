description: only the balls of column I
draw: shuffled
columns: I
