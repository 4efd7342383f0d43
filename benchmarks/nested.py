"""Many card counts: the CPU time of a whole command, against its largest point alone"""

from .measure import deck_file, print_table, run_sweep


def main() -> None:
    line = range(1, 1001)
    with deck_file(9000) as deck:
        cases = [
            ("strips of tickets", "variant=uk90 deck=strips games=2e5", range(6, 3001, 6)),
            ("a US line, with its exact answers", "", line),
            ("the same, with checkpoints and a report", "checkpoints=kept report=true", line),
            ("the same line, NumPy", "kernel=numpy games=5e4", line),
            ("three stages", "pattern=line+double_line+blackout exact=false", line),
            ("part of a deck of 9,000", f"deck={deck}", range(10, 601, 10)),
        ]
        rows = [_against_largest(*case) for case in cases]
    print_table(["game", "counts", "largest alone", "all", "cost"], rows)

    keys = "cards=range(1,1001) exact=false report=false kernel=numba"
    usual, longer = (run_sweep(f"{keys} games={games}").megabytes for games in (5e5, 5e6))
    print(f"1,000 counts take {usual:.0f} MB, and {longer:.0f} MB for ten times the games")


def _against_largest(name: str, keys: str, cards: range) -> list[object]:
    keys += "" if "report" in keys else " report=false"
    keys += "" if "kernel" in keys else " kernel=numba"
    run_sweep(f"{keys} cards={cards[0]},{cards[-1]} games=1")  # compiles the kernel
    alone, shared = (
        min(run_sweep(f"{keys} cards={each}").cpu for _ in range(2))
        for each in (cards[-1], f"range({cards.start},{cards.stop},{cards.step})")
    )
    return [name, len(cards), f"{alone:.1f} s", f"{shared:.1f} s", f"{shared / alone:.2f}×"]
