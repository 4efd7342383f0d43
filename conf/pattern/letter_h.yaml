description: the letter H
follow_grid: true
shapes:
  - |
    X...X
    X...X
    XXXXX
    X...X
    X...X
