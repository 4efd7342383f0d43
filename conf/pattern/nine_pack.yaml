description: a 3×3 block anywhere
any_position: true
shapes:
  - |
    XXX
    XXX
    XXX
