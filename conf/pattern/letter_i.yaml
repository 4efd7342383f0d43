description: the letter I
follow_grid: true
shapes:
  - |
    XXXXX
    ..X..
    ..X..
    ..X..
    XXXXX
