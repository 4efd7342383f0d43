description: a 2×2 block in any corner, with a diagonal tail
rotations: true
shapes:
  - |
    XX...
    XX...
    ..X..
    ...X.
    ....X
