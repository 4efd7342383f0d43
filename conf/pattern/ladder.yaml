description: two rails and two rungs
shapes:
  - |
    .X.X.
    .XXX.
    .X.X.
    .XXX.
    .X.X.
