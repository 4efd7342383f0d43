"""Turn a written ticket into its numbers, or say what is wrong with it.

A number's range gives its column, so blanks may be written or left out. Where they are written,
each number must also stand in its own column.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from ...rules import InputError, Ticket
from ...support.terminal import counted
from .cells import BLANK, numbered_ball, shown_cell
from .rows import Entry, Reading

Lines = Sequence[Sequence[str]]


def check_ticket(entry: Entry, ticket: Ticket, reading: Reading) -> bytes:
    """The numbers row by row; or in rising order, if the entry does not give their rows."""
    cells = [cell for line in entry.lines for cell in line]
    column_of = _column_of_each_ball(ticket)
    numbers = list(map(numbered_ball, cells))
    if _is_listed_by_column(numbers, ticket):
        _check_listed_by_column(sorted(numbers), ticket)
        numbers.sort()
    else:
        rows = [_row(line, at, ticket) for at, line in enumerate(_lines(entry, cells, ticket), 1)]
        _check_no_repeat(rows)
        numbers = [number for row in rows for number in row]
    if len({column_of[number] for number in numbers}) < ticket.columns:
        reading.warnings.append("some tickets have an empty column, and are played as they are")
    return bytes(numbers)


def misplaced(cells: Sequence[str], ticket: Ticket) -> int:
    """How many of a ticket's cells are wrong, if they go by row or by column as suits them best."""
    if len(cells) == ticket.numbers:
        return sum(not BLANK < numbered_ball(cell) <= ticket.balls for cell in cells)
    return min(_out_of_place(lines, ticket) for lines in _both_ways(cells, ticket))


@cache
def _column_of_each_ball(ticket: Ticket) -> dict[int, int]:
    return {ball: column for column, balls in enumerate(ticket.ranges) for ball in balls}


def _is_listed_by_column(numbers: list[int], ticket: Ticket) -> bool:
    """Whether the numbers come column by column, on a ticket whose rows cannot look like that."""
    if len(numbers) != ticket.numbers or ticket.rows * (ticket.per_row - 1) < ticket.columns:
        return False
    columns = [_column_of_each_ball(ticket).get(number, -1) for number in numbers]
    return columns[0] >= 0 and columns == sorted(columns)


def _both_ways(cells: Sequence[str], ticket: Ticket) -> tuple[Lines, Lines]:
    """The ticket's rows read in two ways: as if the cells go row by row, and column by column."""
    length, rows = len(cells) // ticket.rows, range(ticket.rows)
    by_row = [cells[row * length : (row + 1) * length] for row in rows]
    return by_row, [cells[row :: ticket.rows] for row in rows]


def _out_of_place(lines: Lines, ticket: Ticket) -> int:
    column_of = _column_of_each_ball(ticket)
    placed = (each for line in lines for each in enumerate(map(numbered_ball, line)))
    return sum(ball != BLANK and column_of.get(ball) != column for column, ball in placed)


def _lines(entry: Entry, cells: list[str], ticket: Ticket) -> Lines:
    """The ticket's rows as they were written."""
    lengths, with_blanks = [len(line) for line in entry.lines], ticket.rows * ticket.columns
    if lengths == [ticket.numbers]:
        return _both_ways(cells, ticket)[0]
    if lengths == [with_blanks]:
        return min(_both_ways(cells, ticket), key=lambda lines: _out_of_place(lines, ticket))
    if len(lengths) == ticket.rows and entry.order != "column":
        return entry.lines
    if lengths == [ticket.rows] * ticket.columns:
        return _both_ways(cells, ticket)[1]
    found = counted(len(cells), "cell") if len(lengths) == 1 else counted(len(lengths), "row")
    raise InputError(
        f"has {found}, but a ticket has {ticket.rows} rows of {ticket.per_row} numbers, or of "
        f"{ticket.columns} cells with the blanks",
        "add what is missing or remove what is extra",
    )


def _row(line: Sequence[str], row: int, ticket: Ticket) -> list[int]:
    """A row's numbers, from left to right."""
    column_of = _column_of_each_ball(ticket)
    placed = [each for each in enumerate(map(numbered_ball, line)) if each[1] != BLANK]
    for column, ball in placed:
        if ball not in column_of:
            raise InputError(
                f"has {shown_cell(line[column])} in row {row}, where only 1–{ticket.balls} or a "
                "blank can stand",
                "correct it",
            )
    if len(placed) != ticket.per_row:
        raise InputError(
            f"has {counted(len(placed), 'number')} in row {row}, but each row has {ticket.per_row}",
            "add what is missing or remove what is extra",
        )
    numbers = sorted(ball for _, ball in placed)
    if len(set(numbers)) < len(numbers):
        return numbers  # the caller reports the repeat, which is the more useful message
    if len(line) == ticket.columns > ticket.per_row:
        for column, ball in placed:
            if column_of[ball] != column:
                raise InputError(
                    f"has {ball} in row {row}, column {column + 1}, which holds "
                    f"{_range(ticket, column)}",
                    "correct it",
                )
    for left, right in pairwise(numbers):
        if column_of[left] == column_of[right]:
            raise InputError(
                f"has {left} and {right} in row {row}, which has room for only one of "
                f"{_range(ticket, column_of[left])}",
                "correct one of them",
            )
    return numbers


def _check_no_repeat(rows: list[list[int]]) -> None:
    seen: dict[int, int] = {}
    for row, numbers in enumerate(rows, 1):
        for number in numbers:
            if number in seen:
                where = f"row {row}" if seen[number] == row else f"rows {seen[number]} and {row}"
                raise InputError(
                    f"has {number} twice, in {where}, but a ticket's numbers all differ",
                    "correct one of them",
                )
            seen[number] = row


def _check_listed_by_column(numbers: list[int], ticket: Ticket) -> None:
    for number, following in pairwise(numbers):
        if number == following:
            raise InputError(
                f"has {number} twice, but a ticket's numbers all differ", "correct one of them"
            )
    for column, balls in enumerate(ticket.ranges):
        if (count := sum(number in balls for number in numbers)) > ticket.rows:
            raise InputError(
                f"has {count} numbers of {_range(ticket, column)}, but a column has room for "
                f"{ticket.rows}",
                "correct one of them",
            )


def _range(ticket: Ticket, column: int) -> str:
    balls = ticket.ranges[column]
    return f"{balls[0]}–{balls[-1]}"
