"""The source code that workers run, and a name for it."""

import hashlib
from functools import cache
from pathlib import Path

WORKER_PACKAGES = ("engines", "rules")


@cache
def source_files() -> dict[str, bytes]:
    """Each file's content, by its path inside the package."""
    root = Path(__file__).parents[1]
    paths = [path for name in WORKER_PACKAGES for path in sorted((root / name).rglob("*.py"))]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def source_digest() -> str:
    return hashlib.sha256(b"".join(source_files().values())).hexdigest()[:16]
