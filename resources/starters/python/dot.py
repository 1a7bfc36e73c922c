"""x·y. Breakeven makes the inputs and checks what is returned."""

from typing import Any

OPERATION = "dot"


def work(xp: Any, x: Any, y: Any) -> Any:
    """xp is numpy, cupy, torch or jax.numpy."""
    return xp.vdot(x, y)
