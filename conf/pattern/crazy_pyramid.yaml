description: a pyramid on any edge
include: pyramid
rotations: true
