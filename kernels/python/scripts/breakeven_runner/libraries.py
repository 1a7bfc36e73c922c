"""How each array library moves arrays and calls a function. Host arrays are NumPy's."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy

from .errors import PlainError, SkipError
from .imports import timed_import

Array = Any
Function = Callable[..., Any]


class Library:
    """NumPy, and what the others share. `gpu` is the card's index, or None on the CPU."""

    module = "numpy"
    label = "NumPy"
    pins = False
    has_tf32 = False
    has_bf16 = False

    def __init__(self, gpu: int | None) -> None:
        self.gpu = gpu
        self.xp = self.package = timed_import(self.module)
        self.device = "cpu" if gpu is None else f"cuda:{gpu}"

    def activate(self, precision: str, arrays: list[Array]) -> None:
        """Makes new arrays land on its device, for a case with these inputs."""
        if precision == "tf32" and not self.has_tf32:
            raise SkipError(f"{self.label} is not measured in tf32")

    def deactivate(self) -> None:
        """Undoes that, so that `make` and the reference are on the CPU."""

    def wrap(self, host: Array, *, pinned: bool) -> Array:
        """What upload() takes. It belongs outside the clock."""
        return host

    def upload(self, wrapped: Array, *, pinned: bool) -> Array:
        return wrapped

    def download_pinned(self, array: Array, buffer: Array | None) -> Array:
        """Returns the buffer, which it makes in the first call."""
        raise NotImplementedError

    def compile(self, function: Function, arrays: list[Array]) -> tuple[Function, float | None]:
        """The function of those arrays as its users would call it, and the seconds that compiling took."""
        return function, None

    def taking_bf16_bits(self, function: Function) -> Function:
        """A function of bf16 arrays as one of their bits, in int16. The views copy nothing."""
        if not self.has_bf16:
            raise SkipError(f"{self.label} has no bf16")
        bf16, bits = self.xp.bfloat16, self.xp.int16

        def call(*arrays: Array) -> Array:
            result = function(*(array.view(bf16) for array in arrays))
            if getattr(result, "dtype", None) != bf16:
                raise PlainError("In bf16, return one array of bfloat16.")
            return result.view(bits)

        return call

    def wait(self, result: Any) -> None:
        """For work that the library has not even given to the device yet."""

    def release(self) -> None:
        """Gives its pool of device memory back."""


class CuPy(Library):
    module = "cupy"
    label = "CuPy"
    pins = True

    def activate(self, precision: str, arrays: list[Array]) -> None:
        super().activate(precision, arrays)
        self.xp.cuda.Device(self.gpu).use()

    def wrap(self, host: Array, *, pinned: bool) -> Array:
        if not pinned:
            return host
        locked = timed_import("cupyx").empty_like_pinned(host)
        locked[...] = host
        return locked

    def upload(self, wrapped: Array, *, pinned: bool) -> Array:
        if not pinned:
            return self.xp.asarray(wrapped)
        array = self.xp.empty(wrapped.shape, wrapped.dtype, "F" if numpy.isfortran(wrapped) else "C")
        array.set(wrapped, self.xp.cuda.Stream.null)
        return array

    def download_pinned(self, array: Array, buffer: Array | None) -> Array:
        if not (array.flags.c_contiguous or array.flags.f_contiguous):
            array = self.xp.ascontiguousarray(array)
        if buffer is None or buffer.shape != array.shape:
            buffer = timed_import("cupyx").empty_like_pinned(array)
        return array.get(out=buffer)

    def release(self) -> None:
        self.xp.get_default_memory_pool().free_all_blocks()
        self.xp.get_default_pinned_memory_pool().free_all_blocks()


class Torch(Library):
    module = "torch"
    label = "PyTorch"
    pins = True
    has_tf32 = True
    has_bf16 = True

    def set_default(self, tensor_type: Any) -> None:
        # Its successor, set_default_device, adds microseconds to every call.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.xp.set_default_tensor_type(tensor_type)

    def activate(self, precision: str, arrays: list[Array]) -> None:
        torch = self.xp
        if self.gpu is not None:
            if not torch.cuda.is_available():
                raise SkipError("this PyTorch cannot use the GPU. Install a build of it for CUDA")
            torch.cuda.set_device(self.gpu)
            torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = precision == "tf32"
            # Left to itself, it may add up the partial sums of a 16-bit product in 16 bits.
            if precision in ("f16", "bf16"):
                setting = "fp16" if precision == "f16" else "bf16"
                setattr(torch.backends.cuda.matmul, f"allow_{setting}_reduced_precision_reduction", False)
        types = torch if self.gpu is None else torch.cuda
        self.set_default(types.DoubleTensor if precision == "f64" else types.FloatTensor)

    def deactivate(self) -> None:
        self.set_default(self.xp.FloatTensor)

    def wrap(self, host: Array, *, pinned: bool) -> Array:
        return self.xp.from_numpy(host).pin_memory() if pinned else self.xp.from_numpy(host)

    def upload(self, wrapped: Array, *, pinned: bool) -> Array:
        return wrapped if self.gpu is None else wrapped.cuda(non_blocking=pinned)

    def download_pinned(self, array: Array, buffer: Array | None) -> Array:
        if buffer is None or buffer.shape != array.shape:
            buffer = self.xp.empty_like(array, device="cpu").pin_memory()
        return buffer.copy_(array.detach(), non_blocking=True)

    def release(self) -> None:
        if self.gpu is not None:
            self.xp.cuda.empty_cache()


class Jax(Library):
    module = "jax"
    label = "JAX"
    has_tf32 = True
    has_bf16 = True

    def __init__(self, gpu: int | None) -> None:
        super().__init__(gpu)
        self.had_x64 = self.package.config.jax_enable_x64

    def deactivate(self) -> None:
        self.package.config.update("jax_default_device", self.package.devices("cpu")[0])
        self.package.config.update("jax_enable_x64", self.had_x64)

    def activate(self, precision: str, arrays: list[Array]) -> None:
        jax = self.package
        try:
            self.place = jax.devices("cpu")[0] if self.gpu is None else jax.devices("gpu")[self.gpu]
        except RuntimeError as error:
            raise SkipError("this JAX cannot use the GPU. Install its CUDA plugin") from error
        self.xp = timed_import("jax.numpy")
        jax.config.update("jax_default_device", self.place)
        # Left to itself, it computes f64 in f32, and f32 products in tf32.
        jax.config.update("jax_enable_x64", precision == "f64" or any(host.real.itemsize == 8 for host in arrays))
        jax.config.update("jax_default_matmul_precision", "tensorfloat32" if precision == "tf32" else "float32")

    def upload(self, wrapped: Array, *, pinned: bool) -> Array:
        return self.package.device_put(wrapped, self.place)

    def compile(self, function: Function, arrays: list[Array]) -> tuple[Function, float | None]:
        start = time.perf_counter()
        try:
            compiled = self.package.jit(function).lower(*arrays).compile()
        except (TypeError, IndexError):  # It needs the arrays' values, so it runs step by step.
            return function, None
        return compiled, time.perf_counter() - start

    def wait(self, result: Any) -> None:
        self.package.block_until_ready(result)


class Numba(Library):
    """For the arrays of a `gpu`. It has no `xp`."""

    module = "numba"
    label = "Numba"

    def activate(self, precision: str, arrays: list[Array]) -> None:
        super().activate(precision, arrays)
        self.cuda = timed_import("numba.cuda")
        self.cuda.select_device(self.gpu)

    def upload(self, wrapped: Array, *, pinned: bool) -> Array:
        return self.cuda.to_device(wrapped)


LIBRARIES: dict[str, type[Library]] = {kind.module: kind for kind in (Library, CuPy, Torch, Jax, Numba)}


def package_of(value: Any) -> str:
    return str(type(value).__module__).partition(".")[0].replace("jaxlib", "jax")


def is_on_gpu(value: Any) -> bool:
    package = package_of(value)
    if package == "torch":
        return bool(getattr(value, "is_cuda", False))
    if package == "jax":
        return hasattr(value, "devices") and any(device.platform != "cpu" for device in value.devices())
    return package in ("cupy", "numba") and hasattr(value, "shape")


def downloader_of(value: Any) -> Function:
    """The plain copy of any library's array to the host, as its users write it."""
    copies: dict[str, Function] = {
        "cupy": lambda array: array.get(order="A"),
        "torch": lambda array: array.cpu(),
        "numba": lambda array: array.copy_to_host(),
    }
    return copies.get(package_of(value), numpy.asarray)


def as_numpy(value: Any) -> Array:
    """Outside the clock."""
    host = downloader_of(value)(value) if is_on_gpu(value) else value
    if package_of(host) == "torch":
        host = host.detach().resolve_conj()
        if str(host.dtype) == "torch.bfloat16":
            raise PlainError(
                "bfloat16 cannot be an input or a result, since NumPy lacks it. Convert it inside the function."
            )
    return numpy.asarray(host)
