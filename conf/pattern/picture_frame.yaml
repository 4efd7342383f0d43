same_as: frame
