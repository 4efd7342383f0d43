description: a triangle that stands on the bottom row
shapes:
  - |
    .....
    .....
    ..X..
    .XXX.
    XXXXX
