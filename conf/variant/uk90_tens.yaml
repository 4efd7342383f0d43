description: 3×9 tickets with ten numbers to every column
rows: 3
numbers_per_row: 5
ranges: [1-10, 11-20, 21-30, 31-40, 41-50, 51-60, 61-70, 71-80, 81-90]
