description: the letter B
shapes:
  - |
    XXXX.
    X...X
    XXXX.
    X...X
    XXXX.
