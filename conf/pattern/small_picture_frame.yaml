same_as: inner_frame
