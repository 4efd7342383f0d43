same_as: nine_pack
