same_as: eight_pack
