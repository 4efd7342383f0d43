"""Ten times the size, on one thread: time in the kernel, and the whole run's peak memory"""

from .cluster import kernel_seconds
from .measure import Usage, deck_file, print_table, run_sweep

_ALONE = "exact=false report=false cluster.workers=1"


def main() -> None:
    with deck_file(9000) as deck:
        cases = {
            "random cards": ("", 10**6),
            "the same, NumPy": ("kernel=numpy", 10**5),
            "part of a deck of 9,000": (f"deck={deck}", 5 * 10**5),
            "three stages": ("pattern=line+double_line+blackout", 5 * 10**5),
            "strips of tickets": ("variant=uk90 deck=strips", 2 * 10**5),
        }
        rows = [_games_and_cards(name, keys, games) for name, (keys, games) in cases.items()]
    print_table(["60 cards", "memory", "10× the games", "10× the cards"], rows)

    print("Ten times the points, from the command's start to its exit:\n")
    sweeps = {
        "seeds of 100 games": "seed=range({}) games=100 exact=false report=false",
        "exact card counts": "cards=range(1,{}) games=0 report=false",
    }
    rows = []
    for name, keys in sweeps.items():
        usual, larger = (run_sweep(keys.format(points + 1)) for points in (1000, 10_000))
        rows.append([name, *(f"{u.wall:.1f} s, {u.megabytes:.0f} MB" for u in (usual, larger))])
    print_table(["points", "1,000", "10,000"], rows)

    crowds = {k: run_sweep(f"cards=1e6 games=256 kernel={k} {_ALONE}") for k in ("numba", "numpy")}
    print("A million cards:", ", ".join(f"{k} {u.megabytes:.0f} MB" for k, u in crowds.items()))


def _games_and_cards(name: str, keys: str, games: int) -> list[str]:
    def run(cards: int, games: int) -> Usage:
        return run_sweep(f"kernel=numba {keys} cards={cards} games={games} {_ALONE}")

    run(60, 1)  # compiles the kernel, which takes memory of its own
    usual = run(60, games)
    ratios = [
        f"{kernel_seconds(larger) / kernel_seconds(usual):.1f}× the time, "
        f"{larger.megabytes / usual.megabytes:.2f}× the memory"
        for larger in (run(60, 10 * games), run(600, games))
    ]
    return [name, f"{usual.megabytes:.0f} MB", *ratios]
