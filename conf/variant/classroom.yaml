description: any word in any cell
size: 5
balls: 40
free_space: true  # on the sizes that have a centre
