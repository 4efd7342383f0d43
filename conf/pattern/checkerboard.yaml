description: every other cell, from the corners
shapes:
  - |
    X.X.X
    .X.X.
    X.X.X
    .X.X.
    X.X.X
