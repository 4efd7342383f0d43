description: the letter T, any way up
include: letter_t
rotations: true
