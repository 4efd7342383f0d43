"""Games played with real cards and real balls, by either of two kernels."""

from .blocks import (
    STREAM_VERSION,
    KernelName,
    block_size,
    can_share_deal,
    form_to_compile,
    simulate,
    simulate_together,
    why_not_simulated,
)

__all__ = [
    "STREAM_VERSION",
    "KernelName",
    "block_size",
    "can_share_deal",
    "form_to_compile",
    "simulate",
    "simulate_together",
    "why_not_simulated",
]
