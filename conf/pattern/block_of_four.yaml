same_as: four_pack
