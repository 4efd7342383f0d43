same_as: six_pack
