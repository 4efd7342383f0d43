"""Keep Ctrl-C from our child processes, so that the run can end them in good order."""

import subprocess
import sys
from typing import Any


def shielded_from_ctrl_c() -> dict[str, Any]:
    """Keyword arguments for `subprocess.Popen` or `subprocess.run`."""
    if sys.platform == "win32":  # Windows ignores start_new_session
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}
