description: the four corner cells
kind: corners
follow_grid: true
shapes:
  - |
    X...X
    .....
    .....
    .....
    X...X
