description: only the balls of one column
draw: shuffled
column: B
