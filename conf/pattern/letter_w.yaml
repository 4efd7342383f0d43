description: the letter W
shapes:
  - |
    X...X
    X...X
    X.X.X
    XX.XX
    X...X
