description: a 2×2 block in any corner
any_corner: true
shapes:
  - |
    XX
    XX
