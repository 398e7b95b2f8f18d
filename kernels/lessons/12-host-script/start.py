"""The host for scale.cl. Run it with `python3`, or press Check My Answer."""

from pathlib import Path

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

FACTOR = 0.5


def compute(
    source: str, counts: NDArray[np.int32], offsets: NDArray[np.float32]
) -> NDArray[np.float32]:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    kernel = cl.Program(context, source).build().scale

    result = np.empty(len(counts), np.float32)
    filled = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    counts_buffer = cl.Buffer(context, filled, hostbuf=counts)
    offsets_buffer = None
    result_buffer = None

    global_size = None
    local_size = None
    factor = None
    arguments = (counts_buffer, offsets_buffer, result_buffer, factor)
    kernel(queue, global_size, local_size, *arguments)

    cl.enqueue_copy(queue, result, result_buffer)
    return result


if __name__ == "__main__":
    text = Path(__file__).with_name("scale.cl").read_text()
    print(compute(text, np.arange(32, dtype=np.int32), np.ones(32, "f4")))
