description: the letter M
shapes:
  - |
    X...X
    XX.XX
    X.X.X
    X...X
    X...X
