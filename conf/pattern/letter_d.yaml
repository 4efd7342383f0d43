description: the letter D
shapes:
  - |
    XXXX.
    X...X
    X...X
    X...X
    XXXX.
