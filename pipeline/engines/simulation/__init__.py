"""Games played with real cards and real balls, by either of two kernels that count alike."""

from .kernels import (
    KernelName,
    can_share_deal,
    form_to_compile,
    simulate,
    simulate_together,
    usable_kernel,
    why_not_simulated,
)
from .stream import BLOCK, STREAM_VERSION, Stream

__all__ = [
    "BLOCK",
    "STREAM_VERSION",
    "KernelName",
    "Stream",
    "can_share_deal",
    "form_to_compile",
    "simulate",
    "simulate_together",
    "usable_kernel",
    "why_not_simulated",
]
