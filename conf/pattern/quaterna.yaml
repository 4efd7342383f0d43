description: any four numbers in one row
include: row
any_cells: 4
