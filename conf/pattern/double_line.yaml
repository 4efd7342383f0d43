description: any two lines
include: line
need: 2
