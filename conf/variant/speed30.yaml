description: 3×3, 10 numbers a column
rows: 3
columns: 3
balls_per_column: 10
free_space: false
