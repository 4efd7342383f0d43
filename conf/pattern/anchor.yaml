description: an anchor
shapes:
  - |
    .XXX.
    ..X..
    ..X..
    X.X.X
    .XXX.
