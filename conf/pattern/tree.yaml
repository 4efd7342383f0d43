description: a fir tree on its trunk
shapes:
  - |
    ..X..
    .XXX.
    XXXXX
    ..X..
    ..X..
