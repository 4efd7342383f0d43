description: the letter U
follow_grid: true
shapes:
  - |
    X...X
    X...X
    X...X
    X...X
    XXXXX
