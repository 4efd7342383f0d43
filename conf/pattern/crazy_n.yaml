description: the letter N, any way up
include: letter_n
rotations: true
