description: the letter Y, any way up
include: letter_y
rotations: true
