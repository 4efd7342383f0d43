description: the top, middle and bottom rows
follow_grid: true
shapes:
  - |
    XXXXX
    .....
    XXXXX
    .....
    XXXXX
