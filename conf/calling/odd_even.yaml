description: random; the first ball also marks every odd number, or every even one
draw: shuffled
wild: parity
