description: either diagonal
kind: diagonal
follow_grid: true
mirrors: true
shapes:
  - |
    X....
    .X...
    ..X..
    ...X.
    ....X
