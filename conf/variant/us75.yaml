description: 5×5, 15 numbers a column
rows: 5
columns: 5
balls_per_column: 15
free_space: true
