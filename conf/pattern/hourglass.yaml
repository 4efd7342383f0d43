description: two triangles that meet in the centre, one above the other
shapes:
  - |
    XXXXX
    .XXX.
    ..X..
    .XXX.
    XXXXX
