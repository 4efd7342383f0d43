same_as: plus
