description: the ring around the centre
shapes:
  - |
    .....
    .XXX.
    .X.X.
    .XXX.
    .....
