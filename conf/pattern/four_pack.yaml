description: a 2×2 block anywhere
any_position: true
shapes:
  - |
    XX
    XX
