description: a bow tie or an hourglass
include: bow_tie
rotations: true
