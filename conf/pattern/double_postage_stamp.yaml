description: 2×2 blocks in any two corners
include: postage_stamp
need: 2
