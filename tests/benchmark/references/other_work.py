#!/usr/bin/env python3
"""NumPy, SciPy and PyTorch. Reads lines of "LIBRARY.OPERATION.PRECISION ROWS COLS" and answers each with seconds."""

import ctypes
import functools
import math
import statistics
import sys
import time
import warnings

# With freed memory kept in the heap, their clock has no page faults in it, as Breakeven's has none.
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
ctypes.CDLL(None).mallopt(M_MMAP_MAX, 0)
ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, -1)

import numpy
import scipy.sparse
import torch

warnings.simplefilter("ignore")
TYPES = {"f32": torch.float32, "f64": torch.float64, "c64": torch.complex64, "bf16": torch.bfloat16}
WORK = {
    "fft": lambda xp, a, b: xp.fft.fft(b),
    "sum": lambda xp, a, b: b.sum(),
    "sort": lambda xp, a, b: xp.sort(b),
    "spmv": lambda xp, a, b: a @ b,
    "gemm": lambda xp, a, b: a @ a,
    "inverse": lambda xp, a, b: xp.linalg.inv(a),
    "lstsq": lambda xp, a, b: (
        xp.linalg.lstsq(a, b[:, None], driver="gels") if xp is torch else xp.linalg.lstsq(a, b, rcond=None)
    ),
}


def stencil(rows):
    side = math.isqrt(rows)
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line, format="csr")


def noise(precision, *shape):
    return (torch.rand(shape, dtype=torch.float32 if precision == "bf16" else TYPES[precision]) * 2 - 1).to(
        TYPES[precision]
    )


@functools.lru_cache(maxsize=1)
def inputs(operation, precision, rows, cols):
    if operation == "spmv":
        return stencil(rows), noise(precision, rows)
    return noise(precision, rows, rows if operation == "inverse" else cols), noise(precision, rows)


def work_for(library, operation, a, b):
    if library == "numpy":
        return functools.partial(WORK[operation], numpy, a if operation == "spmv" else a.numpy(), b.numpy())
    if operation == "spmv":
        a = torch.sparse_csr_tensor(*map(torch.from_numpy, (a.indptr, a.indices, a.data)), a.shape)
    if library == "torch":
        return functools.partial(WORK[operation], torch, a, b)
    a, b = a.cuda(), b.cuda()
    return lambda: (WORK[operation](torch, a, b), torch.cuda.synchronize())


def median_seconds(work):
    work()
    times = []
    while sum(times) < 0.03:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        del result  # Outside the timer.
    return statistics.median(times)


for line in sys.stdin:
    name, rows, cols = line.split()
    library, operation, precision = name.split(".")
    seconds = median_seconds(work_for(library, operation, *inputs(operation, precision, int(rows), int(cols))))
    if library != "torch_gpu":
        time.sleep(0.25)  # Their threads spin for up to 200 ms, which must not fall on the other side's turn.
    print(seconds, flush=True)
