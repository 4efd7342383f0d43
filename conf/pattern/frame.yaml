description: the outer edge
follow_grid: true
shapes:
  - |
    XXXXX
    X...X
    X...X
    X...X
    XXXXX
