same_as: kite
