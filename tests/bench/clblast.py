"""Prints the least milliseconds that CLBlast, as shipped, takes for a product of N by N floats.

Usage: clblast.py N. The first platform's first device runs it.
"""

import sys
import time
from ctypes import CDLL, byref, c_float, c_size_t, c_void_p

import numpy as np
import pyopencl as cl

ROW_MAJOR = 101
NOT_TRANSPOSED = 111


def main() -> None:
    size = int(sys.argv[1])
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    values = np.random.default_rng(1).random((size, size), dtype=np.float32)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values) for _ in range(3)]
    side = c_size_t(size)
    a, b, c = ((c_void_p(buffer.int_ptr), c_size_t(0), side) for buffer in buffers)
    multiply = CDLL("libclblast.so.1").CLBlastSgemm
    times = []
    for _ in range(8):
        start = time.perf_counter()
        status = multiply(
            *(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, side, side, side),
            *(c_float(1), *a, *b, c_float(0), *c),
            *(byref(c_void_p(queue.int_ptr)), None),
        )
        queue.finish()
        times.append(time.perf_counter() - start)
        assert status == 0
    print(1000 * min(times))


if __name__ == "__main__":
    main()
