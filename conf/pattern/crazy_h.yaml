description: the letter H, any way up
include: letter_h
rotations: true
