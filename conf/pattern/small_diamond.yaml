description: the centre and the four cells beside it
shapes:
  - |
    .....
    ..X..
    .XXX.
    ..X..
    .....
