"""Σ x. Breakeven makes the inputs and checks what is returned."""

from typing import Any

OPERATION = "sum"


def work(xp: Any, x: Any) -> Any:
    """xp is numpy, cupy, torch or jax.numpy."""
    return x.sum()
