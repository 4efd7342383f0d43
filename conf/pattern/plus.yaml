description: the middle row and the middle column
follow_grid: true
shapes:
  - |
    ..X..
    ..X..
    XXXXX
    ..X..
    ..X..
