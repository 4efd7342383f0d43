description: the letter Z
follow_grid: true
shapes:
  - |
    XXXXX
    ...X.
    ..X..
    .X...
    XXXXX
