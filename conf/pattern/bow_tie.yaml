description: two triangles that meet in the centre, side by side
shapes:
  - |
    X...X
    XX.XX
    XXXXX
    XX.XX
    X...X
