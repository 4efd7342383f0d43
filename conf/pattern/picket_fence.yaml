description: the first, middle and last columns
follow_grid: true
shapes:
  - |
    X.X.X
    X.X.X
    X.X.X
    X.X.X
    X.X.X
