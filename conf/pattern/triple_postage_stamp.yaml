description: 2×2 blocks in any three corners
include: postage_stamp
need: 3
