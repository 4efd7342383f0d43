same_as: four_corners
