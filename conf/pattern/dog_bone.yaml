description: the middle row, with a knob at each end
shapes:
  - |
    .....
    X...X
    XXXXX
    X...X
    .....
