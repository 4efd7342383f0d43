description: a diamond that touches each edge, filled in
shapes:
  - |
    ..X..
    .XXX.
    XXXXX
    .XXX.
    ..X..
