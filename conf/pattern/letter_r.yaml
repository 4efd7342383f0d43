description: the letter R
shapes:
  - |
    XXXX.
    X...X
    XXXX.
    X..X.
    X...X
