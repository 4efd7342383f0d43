description: a random unused ball of each column in turn
draw: in_turn
order: null  # left to right, or letters such as ONGIB
