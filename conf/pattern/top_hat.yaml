description: a hat whose brim is the bottom row
shapes:
  - |
    .....
    .XXX.
    .XXX.
    .XXX.
    XXXXX
