"""The slowest named patterns and calling schemes, as a share of the line's rate (Numba)"""

from pipeline.config.assemble import make_plan

from .measure import best_rates, kernel_trial, print_table


def main() -> None:
    rows = []
    for cards in (1, 100, 1000):
        points = [
            point
            for key in ("pattern", "calling")
            for point in make_plan([f"{key}=glob(*)", f"cards={cards}"]).points
        ]
        trials = {
            f"{p.labels['pattern']}, {p.labels['calling']}": kernel_trial(
                p.scenario, "numba", seconds=0.03
            )
            for p in points
            if p.scenario
        }
        rates = best_rates(trials, rounds=5)
        slowest = sorted(rates, key=rates.__getitem__)[:3]
        rows.append(
            [cards, *(f"{name}: {rates[name] / rates['line, random']:.2f}" for name in slowest)]
        )
    print_table(["cards", "slowest", "next", "next"], rows)
