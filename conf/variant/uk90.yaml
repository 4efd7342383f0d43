description: 3×9 tickets, five numbers a row
rows: 3
numbers_per_row: 5
ranges: [1-9, 10-19, 20-29, 30-39, 40-49, 50-59, 60-69, 70-79, 80-90]
