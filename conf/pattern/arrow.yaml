description: an arrow along a diagonal, pointing to any corner
rotations: true
shapes:
  - |
    XXX..
    XX...
    X.X..
    ...X.
    ....X
