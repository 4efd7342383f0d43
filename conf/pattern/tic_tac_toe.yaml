description: the second and fourth rows and columns
shapes:
  - |
    .X.X.
    XXXXX
    .X.X.
    XXXXX
    .X.X.
