"""The variables in the dataset of a night."""

from ...results.variables import Variable, with_error

VARIABLES = {
    "game": Variable("game or break of the programme", units=""),
    **with_error("mean_minutes", Variable("mean length of the night", "minutes"), "stderr_minutes"),
    "median_minutes": Variable("half of all nights are over by then", "minutes"),
    "p90_minutes": Variable("9 nights in 10 are over by then", "minutes"),
    "mean_players": Variable("mean number of players", "players"),
    "mean_takings": Variable("mean of what the players pay", "money"),
    "mean_payout": Variable("mean of all the prizes", "money"),
    **with_error(
        "mean_profit", Variable("mean takings less prizes and costs", "money"), "stderr_profit"
    ),
    **with_error("p_loss", Variable("chance that the profit is negative")),
    **with_error(
        "break_even_players", Variable("fewest whose mean profit is not negative", "players")
    ),
    **with_error(
        "loss_again_players",
        Variable("fewest above break-even whose mean profit is negative", "players"),
    ),
    **with_error("p_any_win", Variable("chance that one player wins or shares a prize")),
    **with_error("mean_winnings", Variable("mean of what one player wins in the night", "money")),
    "game_name": Variable("name of the game or the break", "", "game"),
    "game_pattern": Variable("its pattern; empty for a break", "", "game"),
    "game_prize": Variable("its prizes, in words", "", "game"),
    "game_gifts": Variable("those of its prizes that are not money", "", "game"),
    "median_start": Variable("it has started by then on half of the nights", "minutes", "game"),
    "p90_start": Variable("it has started by then on 9 nights in 10", "minutes", "game"),
    **with_error("game_minutes", Variable("its mean length, with its pauses", "minutes", "game")),
    **with_error("game_payout", Variable("mean of its prizes", "money", "game")),
    **with_error("p_jackpot", Variable("chance that it is won within its limit", along="game")),
    "game_shapes": Variable("some of the shapes of each of its stages", "", "game"),
}
