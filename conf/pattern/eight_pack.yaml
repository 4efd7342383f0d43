description: a 2×4 block anywhere, either way up
any_position: true
rotations: true
shapes:
  - |
    XXXX
    XXXX
