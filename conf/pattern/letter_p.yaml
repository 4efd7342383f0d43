description: the letter P
shapes:
  - |
    XXXXX
    X...X
    XXXXX
    X....
    X....
