"""X = A⁻¹. Breakeven makes the inputs and checks what is returned."""

from typing import Any

OPERATION = "inverse"


def work(xp: Any, a: Any) -> Any:
    """xp is numpy, cupy, torch or jax.numpy."""
    return xp.linalg.inv(a)
