description: 4×4, 20 numbers a column
rows: 4
columns: 4
balls_per_column: 20
free_space: false
