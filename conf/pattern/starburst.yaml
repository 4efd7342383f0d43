description: the four lines through the centre
follow_grid: true
shapes:
  - |
    X.X.X
    .XXX.
    XXXXX
    .XXX.
    X.X.X
