description: a body, wings and a tail, flying to the right
shapes:
  - |
    ...X.
    X..X.
    XXXXX
    X..X.
    ...X.
