description: two uprights and a crossbar on a post
shapes:
  - |
    X...X
    X...X
    XXXXX
    ..X..
    ..X..
