"""Ten times the size: time in the kernel, and the whole run's peak memory"""

from .cluster import kernel_seconds
from .measure import print_table, run_sweep


def main() -> None:
    rows = []
    for kernel, games in (("numba", 10**7), ("numpy", 10**6)):
        sizes = {
            "usual": (10, games),
            "10× the games": (10, 10 * games),
            "10× the cards": (100, games),
            "1e6 cards": (10**6, 256),
        }
        options = f"kernel={kernel} exact=false report=false cluster.workers=1"
        runs = {name: run_sweep(f"cards={k} games={n} {options}") for name, (k, n) in sizes.items()}
        for name, (cards, count) in sizes.items():
            usage, usual = runs[name], runs["usual"]
            time, memory = (
                kernel_seconds(usage) / kernel_seconds(usual),
                usage.megabytes / usual.megabytes,
            )
            rows.append(
                [
                    kernel,
                    f"{cards:,}",
                    f"{count:,}",
                    f"{time:.1f}×",
                    f"{usage.megabytes:.0f} MB ({memory:.2f}×)",
                ]
            )
    print_table(["kernel", "cards", "games", "time", "memory"], rows)
