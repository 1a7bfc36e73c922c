"""A matrix times a vector, with one call for each entry."""

from typing import Any

OPERATION = "gemv"


def work(xp: Any, a: Any, x: Any) -> Any:
    y = []
    for row in a:
        entry = row @ x
        y.append(entry)
    return xp.stack(y)
