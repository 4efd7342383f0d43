description: the outline of a heart
shapes:
  - |
    .X.X.
    X.X.X
    X...X
    .X.X.
    ..X..
