description: the letter K
shapes:
  - |
    X..X.
    X.X..
    XX...
    X.X..
    X..X.
