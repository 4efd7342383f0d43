same_as: diamond
