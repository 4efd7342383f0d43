description: both diagonals
follow_grid: true
shapes:
  - |
    X...X
    .X.X.
    ..X..
    .X.X.
    X...X
