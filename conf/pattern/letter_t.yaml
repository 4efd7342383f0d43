description: the letter T
follow_grid: true
shapes:
  - |
    XXXXX
    ..X..
    ..X..
    ..X..
    ..X..
