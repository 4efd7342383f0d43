description: the letter V
shapes:
  - |
    X...X
    X...X
    X...X
    .X.X.
    ..X..
