description: the letter S
shapes:
  - |
    XXXXX
    X....
    XXXXX
    ....X
    XXXXX
