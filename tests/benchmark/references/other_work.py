#!/usr/bin/env python3
"""PyTorch on the GPU. Reads lines of "OPERATION.PRECISION ROWS COLS" and answers each with seconds."""

import functools
import math
import statistics
import sys
import time
import warnings

import scipy.sparse
import torch

warnings.simplefilter("ignore")
TYPES = {"f32": torch.float32, "f64": torch.float64, "c64": torch.complex64, "bf16": torch.bfloat16}
WORK = {
    "fft": lambda a, b: torch.fft.fft(b),
    "sum": lambda a, b: b.sum(),
    "sort": lambda a, b: torch.sort(b),
    "spmv": lambda a, b: a @ b,
    "gemm": lambda a, b: a @ a,
    "inverse": lambda a, b: torch.linalg.inv(a),
    "lstsq": lambda a, b: torch.linalg.lstsq(a, b[:, None], driver="gels"),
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


def work_for(operation, a, b):
    if operation == "spmv":
        a = torch.sparse_csr_tensor(*map(torch.from_numpy, (a.indptr, a.indices, a.data)), a.shape)
    a, b = a.cuda(), b.cuda()
    return lambda: (WORK[operation](a, b), torch.cuda.synchronize())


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
    operation, precision = name.split(".")
    print(median_seconds(work_for(operation, *inputs(operation, precision, int(rows), int(cols)))), flush=True)
