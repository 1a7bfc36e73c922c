"""One function on one device in one transfer mode: what is inside the clock, and what is put right between samples."""

from __future__ import annotations

import pickle
from typing import Any

import numpy

from .inputs import Inputs
from .libraries import Array, Function, Library, as_numpy, downloader_of, is_on_gpu, package_of


def leaves_of(result: Any) -> list[Any]:
    if isinstance(result, dict):
        result = [result[key] for key in sorted(result, key=str)]  # As JAX orders them.
    if isinstance(result, (tuple, list)):
        return [leaf for part in result for leaf in leaves_of(part)]
    return [] if result is None else [result]


def state_of(value: Any) -> bytes | None:
    """None for what is not put back between samples: a model, its optimiser, and what cannot be pickled."""
    if type(value) is numpy.ndarray or hasattr(value, "to") or package_of(value) == "torch":
        return None
    try:
        return pickle.dumps(value)
    except Exception:
        return None


def taking_only_arrays(function: Function, inputs: Inputs, values: list[Any]) -> Function:
    """With the other arguments taken from `values`, and the transposes made."""
    places = inputs.places
    if len(places) == len(values) and not inputs.transposed and not inputs.with_gradient:
        return function

    def call(*arrays: Array) -> Any:
        arguments = values.copy()
        for place, array in zip(places, arrays):
            arguments[place] = array.swapaxes(-1, -2) if place in inputs.transposed else array
        for place in inputs.conjugated:
            arguments[place] = arguments[place].conj()
        for place in inputs.with_gradient:
            arguments[place] = arguments[place].detach().requires_grad_()
        return function(*arguments)

    return call


class Calls:
    """On the CPU the mode is `resident`. `kept` are the places of further inputs that stay on the device."""

    def __init__(self, function: Function, library: Library, inputs: Inputs, transfer: str, kept: list[int]) -> None:
        self.library = library
        self.waits_each_call = library.gpu is None and library.module == "jax"
        self.wait = library.wait
        self.values = inputs.others_on(library.device)
        self.states = {place: state for place, state in enumerate(map(state_of, self.values)) if state is not None}
        self.function = taking_only_arrays(function, inputs, self.values)
        self.pristine = inputs.arrays
        self.pinned = transfer == "pinned"
        self.pins_results = self.pinned
        self.downloads = transfer != "resident"
        self.travels = [self.downloads and place not in kept for place in inputs.places]
        self.travelling = [index for index, travels in enumerate(self.travels) if travels]
        self.held = [self.new_input(index) for index in range(len(self.pristine))]
        self.changed: list[int] | None = None
        self.arrays: list[Array] = []
        self.result: Any = None
        self.on_host: list[Any] = []
        self.buffers: dict[int, Array] = {}
        self.lone_type: type | None = None
        self.lone_download: Function | None = None
        self.called = False

    def wait_as(self, other: Library) -> None:
        """For a function that uses JAX on another library's arrays: its calls return before their work is done."""
        self.wait = other.wait
        self.waits_each_call = other.gpu is None

    def new_input(self, index: int) -> Array:
        """On the host if it travels, and else on the device."""
        pinned = self.pinned and self.travels[index]
        wrapped = self.library.wrap(self.pristine[index].copy("A"), pinned=pinned)
        return wrapped if self.travels[index] else self.library.upload(wrapped, pinned=False)

    def compile(self) -> float | None:
        self.upload()
        self.function, seconds = self.library.compile(self.function, self.arrays)
        return seconds

    def upload(self) -> None:
        upload, pinned = self.library.upload, self.pinned
        self.arrays = arrays = self.held.copy()
        for index in self.travelling:
            arrays[index] = upload(arrays[index], pinned=pinned)

    def compute(self) -> None:
        self.called = True
        self.result = self.function(*self.arrays)

    def download(self) -> None:
        if not self.downloads:
            self.wait(self.result)
            return
        # Looking a result over takes microseconds, which the usual one, a single array, is spared.
        if self.lone_download and type(self.result) is self.lone_type:
            self.on_host = [self.lone_download(self.result)]
            return
        self.on_host = leaves_of(self.result)
        for index, leaf in enumerate(self.on_host):
            if is_on_gpu(leaf):
                download = self.downloader_for(index, leaf)
                self.on_host[index] = download(leaf)
                if leaf is self.result:
                    self.lone_type, self.lone_download = type(leaf), download

    def downloader_for(self, index: int, leaf: Array) -> Function:
        if not self.pins_results or package_of(leaf) != self.library.module:
            return downloader_of(leaf)

        def into_pinned(array: Array) -> Array:
            buffer = self.buffers[index] = self.library.download_pinned(array, self.buffers.get(index))
            return buffer

        return into_pinned

    def whole_calls(self, count: int) -> None:
        if self.downloads:
            self.upload()
            self.compute()
            self.download()
            return
        self.called = True
        function, arrays = self.function, self.held
        if self.waits_each_call:  # Or the calls would run side by side.
            for _ in range(count - 1):
                self.wait(function(*arrays))
        else:
            for _ in range(count - 1):
                function(*arrays)
        self.result = function(*arrays)
        self.wait(self.result)

    def restore(self) -> None:
        """Frees the last result, and puts back the inputs that the first call was seen to change."""
        self.result, self.on_host, self.arrays = None, [], []
        if self.changed is None and self.called:
            staying = [index for index, travels in enumerate(self.travels) if not travels]
            self.changed = [index for index in staying if not is_same(as_numpy(self.held[index]), self.pristine[index])]
            self.states = {place: old for place, old in self.states.items() if state_of(self.values[place]) != old}
        for place, state in self.states.items() if self.called else ():
            self.values[place] = pickle.loads(state)
        for index in self.changed or []:
            self.held[index] = self.new_input(index)
        self.wait(self.held)

    def outputs(self) -> list[Array]:
        """Of the last call. They are copies, since the function may reuse a buffer."""
        return [as_numpy(leaf).copy("K") for leaf in (self.on_host if self.downloads else leaves_of(self.result))]

    def bytes_downloaded(self) -> int:
        leaves = leaves_of(self.result) if self.downloads else []
        return sum(bytes_of(leaf) for leaf in leaves if is_on_gpu(leaf))


def bytes_of(value: Any) -> int:
    if package_of(value) == "torch":
        return int(value.numel() * value.element_size())
    return int(value.nbytes if hasattr(value, "nbytes") else numpy.asarray(value).nbytes)


def is_same(array: Array, pristine: Array) -> bool:
    return bool(numpy.array_equal(array, pristine, equal_nan=pristine.dtype.kind in "fc"))
