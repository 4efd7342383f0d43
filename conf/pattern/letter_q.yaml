description: the letter Q
shapes:
  - |
    .XXX.
    X...X
    X...X
    X..X.
    .XX.X
