same_as: arrow
