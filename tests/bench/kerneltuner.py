"""Tunes one of the projects in tuning/ with Kernel Tuner's defaults.

Prints the seconds that the search took, and then the winner's values as NAME=VALUE.
Usage: kerneltuner.py PROJECT cpu|gpu
"""

import sys
import time
import tomllib
from operator import itemgetter
from pathlib import Path

import numpy as np
import pyopencl as cl
from kernel_tuner import tune_kernel


def platform_of(kind: str) -> int:
    wanted = cl.device_type.GPU if kind == "gpu" else cl.device_type.CPU
    return next(
        index
        for index, platform in enumerate(cl.get_platforms())
        if any(device.type == wanted for device in platform.get_devices())
    )


def main() -> None:
    path = Path(sys.argv[1])
    project = tomllib.loads(path.read_text())
    size = project["params"].pop("N")
    sweeps = {name: given["sweep"] for name, given in project["params"].items()}
    values = np.random.default_rng(1).random(size * size, dtype=np.float32)
    arguments = [values, np.zeros_like(values), np.int32(size)]
    common = {"lang": "OpenCL", "platform": platform_of(sys.argv[2]), "quiet": True}

    # This loads the driver and its compiler, which is not to be timed.
    warm = "__kernel void warm(__global float* a) { a[0] = 1; }"
    tune_kernel("warm", warm, 1, [values[:1]], {"block_size_x": [1]}, **common)

    start = time.perf_counter()
    results, _ = tune_kernel(
        project["steps"][0]["kernel"],
        (path.parent / project["sources"][0]).read_text(),
        (size, size),
        arguments,
        sweeps,
        restrictions=project["constraints"],
        grid_div_x=[name for name in ("block_size_x", "COLUMNS") if name in sweeps],
        grid_div_y=[name for name in ("block_size_y", "ROWS") if name in sweeps],
        **common,
    )
    print(time.perf_counter() - start)
    best = min((each for each in results if isinstance(each.get("time"), float)), key=itemgetter("time"))
    print(" ".join(f"{name}={best[name]}" for name in sweeps))


if __name__ == "__main__":
    main()
