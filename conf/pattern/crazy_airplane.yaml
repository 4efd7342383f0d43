description: an airplane, flying any way
include: airplane
rotations: true
