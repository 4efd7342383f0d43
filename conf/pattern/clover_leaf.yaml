description: 2×2 blocks in all four corners
shapes:
  - |
    XX.XX
    XX.XX
    .....
    XX.XX
    XX.XX
