same_as: double_line
