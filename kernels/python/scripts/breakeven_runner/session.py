"""What the C++ side asks of the user's code. Each public method answers one request."""

from __future__ import annotations

import contextlib
import functools
import math
import os
import platform
import sys
from typing import Any

from . import imports
from .calls import Calls, bytes_of, leaves_of
from .errors import PlainError, SkipError
from .inputs import Inputs, Json, from_operands, made_by
from .libraries import LIBRARIES, Array, Library
from .outputs import Comparison, MisshapenError, write_operands
from .user_file import LARGE_PACKAGES, ON_CPU, ON_GPU, UserFile


class Session:
    def __init__(self, gpu: int | None, file: UserFile, request: Json) -> None:
        self.gpu = gpu
        self.file = file
        self.operation: str = request["operation"]
        self.is_own = self.operation == request["file_name"]
        # Otherwise `cpu` and `gpu` are written apart.
        self.has_work = file.function("work") is not None
        self.named: list[str] = request["libraries"]
        self.keeps_types: bool = request["keeps_types"]
        self.libraries: dict[tuple[str, int | None], Library] = {}
        # Of the problem in hand, which its cases share.
        self.problem: tuple[int, str] | None = None
        self.inputs = Inputs([])
        self.references: dict[str, list[Array]] = {}
        self.bytes_at: dict[int, int] = {}
        # Of the case in hand.
        self.calls: Calls | None = None
        self.comparison: Comparison | None = None
        if self.is_own:
            self.inputs = made_by(file.names["make"], request["least_size"], None)
        self.cpu_library = "torch" if self.inputs.uses_torch else file.cpu_library()
        self.gpu_library = "torch" if self.inputs.uses_torch else file.gpu_library(self.named)

    def library(self, name: str, gpu: int | None) -> Library:
        if (name, gpu) not in self.libraries:
            self.libraries[name, gpu] = LIBRARIES[name](gpu)
        return self.libraries[name, gpu]

    def offered(self) -> dict[str, str | None]:
        """For each implementation, by its library or by nothing for `cpu` and `gpu`: the library of its arrays."""
        if not self.has_work:
            arrays = ("torch" if self.inputs.uses_torch else "numpy") if self.gpu is None else self.gpu_library
            return {"": arrays} if self.file.function("cpu" if self.gpu is None else "gpu") else {}
        names = [name for name in self.named if name in (ON_CPU if self.gpu is None else ON_GPU)]
        if self.gpu is None and not names and (self.is_own or not self.named):
            names = [self.cpu_library]
        if self.gpu is not None and not self.named:
            names = [self.gpu_library or "cupy"]  # Whose cases then say that it is missing.
        return {name: name for name in names}

    def describe(self) -> Json:
        versions = {"Python": platform.python_version()}
        for name in ["numpy", *filter(None, self.offered().values())]:
            # One that cannot be imported fails each of its cases, with the reason.
            with contextlib.suppress(Exception):
                library = self.library(name, self.gpu)
                versions[library.label] = str(library.package.__version__)
        return {
            "versions": versions,
            "imports": [name for name in LARGE_PACKAGES if name in imports.seconds_of],
            "offers": [
                {"library": key, "pins": LIBRARIES[name or "cupy"].pins} for key, name in self.offered().items()
            ],
            "type": self.inputs.scalar_type(),
            "inputs": len(self.inputs.values),
        }

    def predicted_bytes(self, size: int) -> float:
        """From the two sizes below, since only `make` knows, and asking it is what must not be risked."""
        below = sorted((known, count) for known, count in self.bytes_at.items() if known <= size)[-2:]
        if len(below) < 2:
            return 0
        power = math.log(below[1][1] / below[0][1]) / math.log(below[1][0] / below[0][0])
        return float(below[1][1] * (size / below[1][0]) ** power)

    def calls_under(self, library: Library, precision: str, transfer: str, kept: list[int]) -> Calls:
        library.activate(precision, self.inputs.arrays)
        if self.has_work:
            function = functools.partial(self.file.names["work"], library.xp)
        else:
            function = self.file.names["cpu" if library.gpu is None else "gpu"]
        typed = library.taking_bf16_bits(function) if precision == "bf16" else function
        calls = Calls(typed, library, self.inputs, transfer, kept)
        if not self.has_work and "jax" in self.file.packages and library.gpu is None:
            jax = self.library("jax", None)
            jax.activate(precision, self.inputs.arrays)
            calls.wait_as(jax)
        return calls

    def deactivate(self) -> None:
        for library in self.libraries.values():
            library.deactivate()

    def prepare(self, library: str, size: int, precision: str, transfer: str, **rest: Any) -> None:
        self.operands = list(rest["operands"])
        if not self.is_own:
            self.inputs = from_operands(self.operands, rest["steps"])
        elif self.problem != (size, precision):
            self.release()
            self.inputs = made_by(self.file.names["make"], size, None if self.keeps_types else precision)
        self.problem = (size, precision)
        chosen = self.library(self.offered()[library] or "cupy", self.gpu)
        if transfer == "pinned" and not chosen.pins:
            raise SkipError(f"{chosen.label} is not measured with pinned memory")
        self.calls = self.calls_under(chosen, precision, transfer, rest["kept"])
        self.calls.pins_results &= not rest["fresh_output"]
        # With no array to depend on, a compiler would work out the result itself.
        self.jit_seconds = self.calls.compile() if self.has_work and self.inputs.arrays else None

    def changes_inputs(self) -> bool:
        return bool(self.calls and (self.calls.changed or self.calls.states))

    def reference(self) -> list[Array] | None:
        """The CPU side's result, unless this case is that side, or the file has none."""
        if self.calls is None or self.problem is None or not (self.has_work or self.file.function("cpu")):
            return None
        own = self.calls.library.module
        names = [self.cpu_library if self.has_work or self.inputs.uses_torch else "numpy"]
        # A `work` may be written for one library alone.
        names += [own] if self.has_work and own in ON_CPU else []
        for index, name in enumerate(names):
            if name == own and self.gpu is None:
                return None
            try:
                if name not in self.references:
                    self.references[name] = self.result_on_cpu(name, self.problem[1])
                return self.references[name]
            except Exception:
                if index + 1 == len(names):
                    raise
        return None

    def result_on_cpu(self, name: str, precision: str) -> list[Array]:
        calls = self.calls_under(self.library(name, None), precision, "resident", [])
        calls.whole_calls(1)
        return calls.outputs()

    def outputs(self) -> Json:
        assert self.calls is not None
        checked = self.calls
        if any(hasattr(value, "to") for value in self.inputs.values):
            # A step of training changes its model, and the reference is of a first step.
            assert self.problem is not None
            checked = self.calls_under(checked.library, self.problem[1], "resident", [])
            checked.whole_calls(1)
        outputs = checked.outputs()
        self.deactivate()
        try:
            if not self.is_own:
                write_operands(self.operation, outputs, self.operands)
                return {}
            is_random = self.file.names.get("TOLERANCE", 0) is None
            reference = None if is_random else self.reference()
            unit = self.inputs.scalar_type()["rounding_unit"]
            self.comparison = Comparison(outputs, reference, self.file.names.get("TOLERANCE"), unit)
        except MisshapenError as error:
            return {"misshapen": str(error)}
        return {"outputs": self.comparison.described}

    def counts(self) -> Json:
        assert self.calls is not None
        assert self.problem is not None
        calls, size = self.calls, self.problem[0]
        leaves = leaves_of(calls.result)
        input_bytes = sum(array.nbytes for array in calls.pristine)
        uploaded_bytes = sum(array.nbytes for array, travels in zip(calls.pristine, calls.travels) if travels)
        output_bytes = max(1, sum(map(bytes_of, leaves)))
        self.bytes_at[size] = input_bytes + output_bytes
        flops = self.file.function("flops") if self.is_own else None
        flop_count = float(flops(size)) if flops else 0
        if not 0 <= flop_count < math.inf:
            raise PlainError(f"{self.file.name}: flops({size}) gives {flop_count}.")
        used = {"numpy", calls.library.module, *self.file.packages}
        return {
            "flop_count": flop_count,
            "input_bytes": input_bytes,
            "output_bytes": output_bytes,
            "uploaded_bytes": uploaded_bytes,
            "downloaded_bytes": calls.bytes_downloaded(),
            "kept_bytes": input_bytes - uploaded_bytes if calls.downloads else 0,
            "inputs": sum(calls.travels) if calls.downloads else len(calls.travels),
            "outputs": len(leaves),
            "routine": self.routine(leaves),
            "import_seconds": self.file.loading_seconds + sum(imports.seconds_of.get(name, 0) for name in used),
            "jit_seconds": self.jit_seconds,
        }

    def routine(self, leaves: list[Array]) -> str:
        assert self.calls is not None
        library = self.calls.library
        parts = [f"{library.label} {library.package.__version__}"]
        if not self.has_work:
            parts = [f"{'cpu' if self.gpu is None else 'gpu'}() of {self.file.name}, on arrays of {library.label}"]
        elif library.module == "jax":
            parts.append("step by step" if self.jit_seconds is None else "jit")
        is_single = self.inputs.scalar_type()["id"] == "f32"
        if is_single and any(str(getattr(leaf, "dtype", "")).endswith("float64") for leaf in leaves):
            parts.append("with a result in float64")
        return ", ".join(parts)

    def finish(self) -> None:
        self.calls = None
        self.comparison = None
        self.deactivate()
        for library in self.libraries.values():
            library.release()

    def release(self) -> None:
        self.problem, self.references = None, {}
        self.inputs = Inputs([], uses_torch=self.inputs.uses_torch)


def load(gpu: int | None, path: str, request: Json) -> Session:
    """Without a file of the user's, `path` is the operation's starter."""
    if request["file_name"]:
        sys.path.insert(0, os.path.dirname(path))
        text = request["text"]
    else:
        with open(path, encoding="utf-8") as starter:
            text = starter.read()
    file = UserFile(path, text)
    file.require_fitting(request["operation"])
    return Session(gpu, file, request)
