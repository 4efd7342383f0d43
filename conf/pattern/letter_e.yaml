description: the letter E
follow_grid: true
shapes:
  - |
    XXXXX
    X....
    XXXXX
    X....
    XXXXX
