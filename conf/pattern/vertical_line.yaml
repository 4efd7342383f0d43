same_as: column
