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
    "largest_crowd": Variable("most players among whom those two were looked for", "players"),
    **with_error("p_any_win", Variable("chance that one player wins or shares a prize")),
    **with_error("mean_winnings", Variable("mean of what one player wins in the night", "money")),
    "game_name": Variable("name of the game or the break", "", "game"),
    "game_pattern": Variable("its pattern; empty for a break", "", "game"),
    "game_goal": Variable("its pattern, as its players would say it", "", "game"),
    "game_variant": Variable("the grid that it is played on", "", "game"),
    "game_rules": Variable("its own grid, cards, calling, centre and price, in words", "", "game"),
    "game_price": Variable("what each player pays for it, on top of the price", "money", "game"),
    "game_rollover": Variable("what happens after a night on which it is not won", "", "game"),
    "game_prize": Variable("its prizes, in words", "", "game"),
    "game_gifts": Variable("those of its prizes that are not money", "", "game"),
    "median_start": Variable("it has started by then on half of the nights", "minutes", "game"),
    "p90_start": Variable("it has started by then on 9 nights in 10", "minutes", "game"),
    **with_error("game_minutes", Variable("its mean length, with its pauses", "minutes", "game")),
    **with_error("game_payout", Variable("mean of its prizes", "money", "game")),
    **with_error("p_jackpot", Variable("chance that it is won by its first limit", along="game")),
    "game_shapes": Variable("some of the shapes of each of its stages", "", "game"),
}

_WITH_ERRORS = {
    "season_profit": Variable("mean takings of the season, less prizes paid and costs", "money"),
    "p_season_loss": Variable("chance that the season's profit is negative"),
    "reserve": Variable("cash at the start that is enough in 99 seasons of 100", "money"),
    "mean_drops": Variable("mean wins by its first limit in the season", "wins", "game"),
    "mean_pot": Variable("all its pots that are paid, over all its drops", "money", "game"),
    "mean_carried": Variable("mean of what is added to it and not won by the end", "money", "game"),
    "p99_pot": Variable("its largest pot, in 99 seasons of 100", "money", "game"),
    "p99_wait": Variable("its most nights in a row unwon, in 99 seasons of 100", "nights", "game"),
    "mean_cash": Variable("mean profit so far, after this night", "money", "night"),
    "p1_cash": Variable("1 season in 100 has less profit so far", "money", "night"),
    "p99_cash": Variable("1 season in 100 has more profit so far", "money", "night"),
}
OF_A_SEASON = {"night": Variable("night of the season", units="")} | {
    name: variable for each in _WITH_ERRORS.items() for name, variable in with_error(*each).items()
}
