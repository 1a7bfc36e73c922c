"""A matrix times a vector, in one call."""

from typing import Any

OPERATION = "gemv"


def work(xp: Any, a: Any, x: Any) -> Any:
    return a @ x
