description: the top row and the diagonal that falls from its right end
follow_grid: true
shapes:
  - |
    XXXXX
    ...X.
    ..X..
    .X...
    X....
