description: random, without the columns in which the pattern needs no number
draw: shuffled
skip_unused: true
