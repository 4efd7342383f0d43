description: any row with any column
all_of: [row, column]
