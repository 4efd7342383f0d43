description: every cell
follow_grid: true
shapes:
  - |
    XXXXX
    XXXXX
    XXXXX
    XXXXX
    XXXXX
