same_as: blackout
