description: a 2×3 block anywhere, either way up
any_position: true
rotations: true
shapes:
  - |
    XXX
    XXX
