"""The arguments of one problem, from the user's `make` or from a built-in operation."""

from __future__ import annotations

import copy
import ctypes
import math
import random
import sys
from dataclasses import dataclass, field
from typing import Any

import numpy

from .libraries import Array, Function, as_numpy, package_of

Json = dict[str, Any]
FLOAT_TYPES = {"f32": ("float32", "complex64"), "f64": ("float64", "complex128")}


def is_array(value: Any) -> bool:
    """Not a masked array or one of JAX's keys, which a plain array could not stand for."""
    if package_of(value) == "jax":
        return isinstance(getattr(value, "dtype", None), numpy.dtype)
    is_tensor = "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)
    return is_tensor or type(value) in (numpy.ndarray, numpy.memmap)


def view_of(address: int, operand: Json) -> Array:
    size = math.prod(operand["shape"]) * numpy.dtype(operand["type"]).itemsize
    return numpy.frombuffer((ctypes.c_char * size).from_address(address), operand["type"]).reshape(operand["shape"])


@dataclass
class Inputs:
    """Arrays are NumPy's, and nothing writes to them."""

    values: list[Any]
    # The places of the matrices that the formula takes transposed.
    transposed: list[int] = field(default_factory=list)
    # The places of the tensors that were made with requires_grad.
    with_gradient: list[int] = field(default_factory=list)
    # Whether `make` gave a tensor or a model of PyTorch's.
    uses_torch: bool = False
    # The precision that was asked for, if one was.
    converted_to: str | None = None
    # The places of the transposed matrices that are conjugated too.
    conjugated: list[int] = field(default_factory=list)

    @property
    def places(self) -> list[int]:
        return [place for place, value in enumerate(self.values) if type(value) is numpy.ndarray]

    @property
    def arrays(self) -> list[Array]:
        return [self.values[place] for place in self.places]

    def others_on(self, device: str) -> list[Any]:
        """The values, copied but for the arrays, and with each model on the device."""
        # One memo for all, so that an optimiser's copy belongs to its model's.
        memo: dict[int, Any] = {id(array): array for array in self.arrays}
        values = [copied(value, memo) for value in self.values]
        values = [value.to(device) if hasattr(value, "to") else value for value in values]
        if self.converted_to is not None:
            for model in filter(is_torch_model, values):
                model.to(getattr(sys.modules["torch"], FLOAT_TYPES[self.converted_to][0]))
        return values

    def scalar_type(self) -> Json:
        """Of the largest array of reals, or else the largest of all."""
        arrays = self.arrays or [numpy.zeros(1)]
        dtype = max(arrays, key=lambda array: (array.dtype.kind in "fc", array.size)).dtype
        short = {"f": "f", "c": "c"}.get(dtype.kind)
        return {
            "id": f"{short}{8 * dtype.itemsize}" if short else dtype.name,
            "bytes": dtype.itemsize,
            "rounding_unit": float(numpy.finfo(dtype).eps) if short else 0,
            "complex": dtype.kind == "c",
        }


def copied(value: Any, memo: dict[int, Any]) -> Any:
    try:
        return copy.deepcopy(value, memo)
    except (TypeError, RuntimeError):  # Such as a module or an open file.
        return value


def is_torch_model(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)


def made_by(make: Function, size: int, precision: str | None) -> Inputs:
    """The same in every runner. Without a precision, the arrays keep their types."""
    random.seed(0)
    numpy.random.seed(0)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(0)
    made = make(size, numpy.random.default_rng(0))
    values = list(made) if isinstance(made, (tuple, list)) else [made]
    inputs = Inputs([], converted_to=precision)
    inputs.uses_torch = any(is_torch_model(value) or package_of(value) == "torch" for value in values)
    inputs.with_gradient = [place for place, value in enumerate(values) if getattr(value, "requires_grad", False)]
    for value in values:
        array = as_numpy(value) if is_array(value) else None
        if array is not None and precision is not None and array.dtype.kind in "fc":
            array = array.astype(FLOAT_TYPES[precision][array.dtype.kind == "c"], copy=False)
        inputs.values.append(value if array is None else array)
    return inputs


def from_operands(operands: list[Json], steps: int | None) -> Inputs:
    sources = [operand for operand in operands if operand["source"]]
    values: list[Any] = [view_of(operand["source"], operand) for operand in sources]
    transposed = [place for place, operand in enumerate(sources) if operand["transposed"]]
    conjugated = [place for place, operand in enumerate(sources) if operand["conjugated"]]
    return Inputs(values + ([] if steps is None else [steps]), transposed, conjugated=conjugated)
