description: any line that misses the centre
include: line
avoid_centre: true
