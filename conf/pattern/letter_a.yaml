description: the letter A
shapes:
  - |
    .XXX.
    X...X
    XXXXX
    X...X
    X...X
