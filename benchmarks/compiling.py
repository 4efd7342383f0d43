"""Compiling the Numba kernel: the CPU time that an empty cache adds to a tiny sweep"""

from .measure import print_table, run_sweep

_TINY = "cards=5 games=1 exact=false report=false"
_FORMS = {
    "a line": "",
    "nested": "nested=true",
    "prizes, stages or my cards": "prizes=2",
    "tickets": "variant=uk90",
    "tickets, with prizes": "variant=uk90 prizes=2",
    "a dry run": "--dry-run",
}


def main() -> None:
    rows = []
    for name, keys in _FORMS.items():
        # Each command has a scratch folder of its own, so a cache inside that is empty.
        cold = min(run_sweep(f"{_TINY} {keys}", NUMBA_CACHE_DIR="cache").cpu for _ in range(2))
        warm = min(run_sweep(f"{_TINY} {keys}").cpu for _ in range(3))
        rows.append([name, f"{cold - warm:.1f} s"])
    print_table(["rules", "added"], rows)
