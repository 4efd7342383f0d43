description: any three lines
include: line
need: 3
