same_as: row
