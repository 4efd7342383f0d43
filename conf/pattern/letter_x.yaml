same_as: x
