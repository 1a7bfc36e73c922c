"""x in rising order. Breakeven makes the inputs and checks what is
returned."""

from typing import Any

OPERATION = "sort"


def work(xp: Any, x: Any) -> Any:
    """xp is numpy, cupy, torch or jax.numpy."""
    in_order = xp.sort(x)
    # PyTorch returns where each value came from too.
    return in_order[0] if isinstance(in_order, tuple) else in_order
