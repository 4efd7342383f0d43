description: two eyes, a nose and a smile
shapes:
  - |
    .....
    .X.X.
    ..X..
    X...X
    .XXX.
