description: the letter J
shapes:
  - |
    ....X
    ....X
    ....X
    X...X
    XXXXX
