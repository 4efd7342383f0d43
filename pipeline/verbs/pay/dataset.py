"""The variables in the dataset of a pay table."""

from ...results.variables import Variable, with_error

VARIABLES = {
    "row": Variable("row of the pay table", units=""),
    **with_error("return_to_player", Variable("mean prize, over the price"), "stderr_return"),
    **with_error("std_return", Variable("standard deviation of the prize, over the price")),
    **with_error("hit_rate", Variable("chance of any prize")),
    "games_played": Variable("games simulated, over all the rows", "games"),
    "row_pattern": Variable("the row's pattern", "", "row"),
    "row_within": Variable("the row's limit: a call, or end", "", "row"),
    "row_pays": Variable("the row's prize", "money", "row"),
    **with_error("p_paid", Variable("chance that the row is paid", along="row")),
    "row_return": Variable("the row's part of the return", along="row"),
    "row_shapes": Variable("some of the shapes of the row's pattern", "", "row"),
}
