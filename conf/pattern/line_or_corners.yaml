description: any line, or the four corners
include: [line, four_corners]
