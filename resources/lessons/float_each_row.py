"""A matrix times a vector, with float() of each entry."""

from typing import Any

OPERATION = "gemv"


def work(xp: Any, a: Any, x: Any) -> Any:
    y = []
    for row in a:
        entry = float(row @ x)
        y.append(entry)
    return xp.asarray(y, dtype=x.dtype)
