description: any three numbers in one row
include: row
any_cells: 3
