same_as: line
