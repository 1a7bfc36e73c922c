"""y = A·x, with A in CSR. Breakeven makes the inputs and checks what is
returned."""

from importlib import import_module
from typing import Any

OPERATION = "spmv"


def work(xp: Any, values: Any, cols: Any, offsets: Any, x: Any) -> Any:
    """xp is numpy, cupy, torch or jax.numpy."""
    shape = (len(offsets) - 1, len(x))
    if xp.__name__ == "torch":
        a = xp.sparse_csr_tensor(offsets, cols, values, shape)
        # Without MKL, its CPU side takes only matrices.
        takes_vectors = x.is_cuda or xp.backends.mkl.is_available()
        return a @ (x if takes_vectors else x[:, None])
    if xp.__name__ == "jax.numpy":
        matrix = import_module("jax.experimental.sparse").CSR
    elif xp.__name__ == "cupy":
        matrix = import_module("cupyx.scipy.sparse").csr_matrix
    else:
        matrix = import_module("scipy.sparse").csr_matrix
    return matrix((values, cols, offsets), shape=shape) @ x
