import ctypes
import os
import resource
import subprocess
import time
from contextlib import suppress

import psutil

PR_SET_CHILD_SUBREAPER = 36


def table(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    print("|", " | ".join(map(written, cells)), "|", flush=True)


def written(cell):
    if not isinstance(cell, float):
        return str(cell)
    decimals = 0 if cell >= 100 else 1 if cell >= 10 else 2
    return f"{cell:,.{decimals}f}"


def seconds(function, repeats=1):
    """The shortest of several runs."""
    found = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        found.append(time.perf_counter() - start)
    return min(found)


def whole_command(arguments, allowed=(0,), **options):
    """Wall seconds, CPU seconds and peak MB of a command and all its descendants, even orphans."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(arguments, **quiet, **options) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in family))
            time.sleep(0.05)
        assert process.returncode in allowed, arguments
    wall = time.perf_counter() - start
    with suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, sum(after[:2]) - sum(before[:2]), peak / 2**20
