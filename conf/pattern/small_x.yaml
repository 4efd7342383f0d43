description: the centre and the four cells at its corners
shapes:
  - |
    .....
    .X.X.
    ..X..
    .X.X.
    .....
