description: any two numbers in one row
include: row
any_cells: 2
