description: any five numbers
any_position: true
need: 5
shapes:
  - |
    X
