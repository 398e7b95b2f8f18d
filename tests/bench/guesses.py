"""How many of other people's kernels run with nothing typed. `kiln-bench` runs this.

Usage: guesses.py KILN_CLI FOLDER...
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any


class Verdict(Enum):
    RUNS = "runs"
    NO_BUILD = "the driver does not build it"
    FAILS = "fails"
    ONE_GROUP = "has one group"
    WRITES_LITTLE = "writes less than half of its output"


@dataclass(frozen=True)
class Kernel:
    file: Path
    name: str


def ask(*arguments: str | Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        finished = subprocess.run(
            [sys.argv[1], *arguments, "--json"], capture_output=True, cwd=folder, check=False
        )
    return json.loads(finished.stdout)


def kernels_in(folders: list[Path]) -> Iterator[Kernel]:
    """Of each file that compiles by itself, and is no copy of another."""
    files = {
        file.read_bytes(): file for folder in folders for file in sorted(folder.rglob("*.cl"))
    }
    for file in files.values():
        linted = ask("lint", file)
        if linted["status"] == "ok":
            yield from (Kernel(file, kernel["name"]) for kernel in linted["kernels"])


def numbers_in(buffer: Any) -> int:
    lanes = re.search(r"^[a-z]+(\d+)$", buffer["type"])
    return int(math.prod(buffer["shape"])) * (int(lanes[1]) if lanes else 1)


def judge(kernel: Kernel) -> Verdict:
    run = ask("run", kernel.file, "--kernel", kernel.name, "--timeout", "5")
    if run["status"] != "ok":
        return Verdict.NO_BUILD if run["status"] == "build-error" else Verdict.FAILS
    launch = next(event for event in run["events"] if event["kind"] == "kernel")
    if launch["global"] == launch["local"]:
        return Verdict.ONE_GROUP
    outputs = [each for each in run["buffers"] if each["changed"] or each.get("unwritten")]
    unwritten = sum(each.get("unwritten", 0) for each in outputs)
    if not outputs or 2 * unwritten > sum(map(numbers_in, outputs)):
        return Verdict.WRITES_LITTLE
    return Verdict.RUNS


def main() -> None:
    kernels = list(kernels_in([Path(folder).resolve() for folder in sys.argv[2:]]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(judge, kernels))
    for kernel, verdict in zip(kernels, verdicts):
        if verdict is not Verdict.RUNS:
            print(f"    {kernel.file.name}, {kernel.name}: {verdict.value}")
    built = len(verdicts) - verdicts.count(Verdict.NO_BUILD)
    print(f"  {verdicts.count(Verdict.RUNS)} of {built}")


if __name__ == "__main__":
    main()
