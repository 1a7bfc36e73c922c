"""The Fourier transform of x, which has one column in one dimension.
Breakeven makes the inputs and checks what is returned."""

from typing import Any

OPERATION = "fft"


def work(xp: Any, x: Any) -> Any:
    """xp is numpy, cupy, torch or jax.numpy."""
    if x.shape[-1] == 1:
        return xp.fft.fft(x[..., 0])
    return xp.fft.fft2(x)
