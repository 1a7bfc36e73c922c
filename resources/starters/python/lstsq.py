"""The x with the least ‖A·x - b‖. Breakeven makes the inputs and
checks what is returned."""

from typing import Any

OPERATION = "lstsq"


def work(xp: Any, a: Any, b: Any) -> Any:
    """xp is numpy, cupy, torch or jax.numpy."""
    # PyTorch does this by QR, and the others by the slower SVD.
    return xp.linalg.lstsq(a, b[:, None], rcond=None)[0]
