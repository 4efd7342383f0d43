description: the letter G
shapes:
  - |
    XXXXX
    X....
    X.XXX
    X...X
    XXXXX
