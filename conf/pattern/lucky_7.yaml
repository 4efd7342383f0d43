same_as: lucky_seven
