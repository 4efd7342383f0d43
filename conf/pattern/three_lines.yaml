same_as: triple_line
