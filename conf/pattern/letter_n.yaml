description: the letter N
follow_grid: true
shapes:
  - |
    X...X
    XX..X
    X.X.X
    X..XX
    X...X
