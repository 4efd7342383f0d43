same_as: tree
