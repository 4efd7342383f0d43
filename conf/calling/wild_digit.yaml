description: random; the first ball also marks every number with its last digit
draw: shuffled
wild: digit
