description: the letter U, any way up
include: letter_u
rotations: true
