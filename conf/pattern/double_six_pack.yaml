description: two 2×3 blocks that share no cell
include: six_pack
need: 2
overlap: false
