description: the letter C, any way up
include: letter_c
rotations: true
