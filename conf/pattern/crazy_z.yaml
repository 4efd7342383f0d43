description: the letter Z, any way up
include: letter_z
rotations: true
