description: the letter E, any way up
include: letter_e
rotations: true
