"""What Kiln is measured against. `kiln-bench` runs this."""

import sys
import time
from collections.abc import Callable

import numpy as np


def add_vectors(source_file: str) -> None:
    """The loop that learners use without Kiln: build, add two vectors of 2^20 floats, verify."""
    import pyopencl as cl

    count = 1 << 20
    a, b = np.random.default_rng(1).random((2, count), np.float32)
    total = np.empty_like(a)
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    inputs = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (a, b)]
    output = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, total.nbytes)
    with open(source_file, encoding="utf-8") as source:
        program = cl.Program(context, source.read()).build()
    program.vector_add(queue, (count,), (256,), *inputs, output, np.int32(count))
    cl.enqueue_copy(queue, total, output)
    sys.exit(not np.allclose(total, a + b))


def time_arrays(count: int) -> None:
    """Prints the median milliseconds that NumPy takes to fill, verify and summarise floats."""
    values = np.empty(count, np.float32)
    generator = np.random.default_rng(1)
    generator.random(dtype=np.float32, out=values)
    nearly = values * np.float32(1.000001)
    jobs: list[Callable[[], object]] = [
        lambda: np.count_nonzero(np.abs(nearly - values) > np.float32(1e-4) * np.abs(values)),
        lambda: (values.min(), values.max(), np.count_nonzero(np.isnan(values))),
        lambda: generator.random(dtype=np.float32, out=values),
    ]
    for job in jobs:
        times = []
        for _ in range(5):
            start = time.perf_counter()
            job()
            times.append(1000 * (time.perf_counter() - start))
        print(np.median(times))


if __name__ == "__main__":
    if sys.argv[1] == "add":
        add_vectors(sys.argv[2])
    else:
        time_arrays(int(sys.argv[2]))
