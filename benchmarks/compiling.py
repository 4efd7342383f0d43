"""An empty cache against a full one: what compiling adds, and what a small job then takes"""

from .measure import deck_file, print_table, run_sweep

_JOB = "cards=60 games=1e4 exact=false report=false"


def main() -> None:
    rows = []
    with deck_file(9000) as deck:
        forms = {
            "a line": "",
            "prizes, stages or my cards": "prizes=2",
            "part of a deck": f"deck={deck}",
            "strips of tickets, with prizes": "variant=uk90 deck=strips prizes=2",
        }
        for name, keys in forms.items():
            compiled = f"{_JOB} {keys} kernel=numba"
            warm = min(run_sweep(compiled).cpu for _ in range(2))
            # Each command has a scratch folder of its own, so a cache inside that is empty.
            added = run_sweep(compiled, NUMBA_CACHE_DIR="cache").cpu - warm
            full, empty = (
                min(run_sweep(f"{_JOB} {keys}", **env).wall for _ in range(2))
                for env in ({}, {"NUMBA_CACHE_DIR": "cache"})
            )
            rows.append([name, f"{added:.1f} s", f"{empty:.1f} s", f"{empty / full:.2f}×"])
    print(f"`{_JOB}`:\n")
    print_table(["rules", "compiling", "kernel=auto, empty cache", "against a full one"], rows)
