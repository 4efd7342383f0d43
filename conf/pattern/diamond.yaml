description: a diamond that touches each edge
shapes:
  - |
    ..X..
    .X.X.
    X...X
    .X.X.
    ..X..
