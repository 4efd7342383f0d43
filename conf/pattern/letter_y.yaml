description: the letter Y
shapes:
  - |
    X...X
    .X.X.
    ..X..
    ..X..
    ..X..
