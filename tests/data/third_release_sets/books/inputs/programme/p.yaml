rows:
- name: Opener
  pattern:
    name: line+posts
    stages:
    - description: any row, column or diagonal
      follow_grid: 'true'
      shapes:
      - any_position: 'true'
        grid: 'XXXXX

          .....

          .....

          .....

          .....

          '
        kind: row
      - any_position: 'true'
        grid: 'X....

          X....

          X....

          X....

          X....

          '
        kind: column
      - grid: 'X....

          .X...

          ..X..

          ...X.

          ....X

          '
        kind: diagonal
        mirrors: 'true'
    - shapes: '.X.X.

        .....

        .....

        .....

        .X.X.

        '
  prize: $10+$20
- minutes: '10'
  name: Tea
- consolation: $50
  name: Jackpot
  pattern: blackout
  prize: $400
  within: '55'
