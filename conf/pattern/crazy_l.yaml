description: the letter L, any way up
include: letter_l
rotations: true
