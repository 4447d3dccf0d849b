"""Run a command and print its time, time to first output and peak memory as JSON.

Usage: stopwatch.py OUTPUT_FILE COMMAND...

This is a process of its own because Linux counts a parent's memory in the peak of its child,
and the benchmark's process holds PyTorch.
"""

import json
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path


def main() -> int:
    """Return the command's exit status."""
    with Path(sys.argv[1]).open("wb") as output:
        start = time.perf_counter()
        with subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            output.write(process.stdout.readline())
            first = time.perf_counter() - start
            shutil.copyfileobj(process.stdout, output)
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    print(json.dumps({"seconds": seconds, "first_seconds": first, "peak_mb": peak}))
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
