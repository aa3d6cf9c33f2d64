"""Workers that mark students, one for each core. None of them, nor any child of theirs, outlives the command."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from ..course import Refusal
from .process import end_all

KEPT = {"PYTHONPATH", "PYTHONHOME", "PYTHONSAFEPATH", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT"}
SET = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "MPLBACKEND": "agg"}
# Students' own cells often plot. Importing these once pays off in a class, but not for a few notebooks.
POPULAR = ["matplotlib.pyplot", "helpers.explore", "scipy.special"]


@contextmanager
def workers(tasks: int) -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("spawn")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = max(1, min(cores, tasks, 60))
    preload = ["helpers.homework.child", "psutil", "py_landlock", "pyseccomp"]
    preload += POPULAR if tasks > 10 * count else []
    lifeline, our_end = context.Pipe(duplex=False)
    # The fork server's socket lies in the scratch folder, and a socket's path has room for only about 100 bytes.
    place = "/tmp" if sys.platform == "linux" and len(os.fsencode(tempfile.gettempdir())) > 60 else None
    # The safe path keeps a student's random.py in the current folder from being imported in place of Python's.
    with (
        tempfile.TemporaryDirectory(dir=place, ignore_cleanup_errors=True) as scratch,
        _environment(SET | {"PYTHONSAFEPATH": "1"}),
    ):
        os.chmod(scratch, 0o711)
        pool = ProcessPoolExecutor(count, context, _prepare, (lifeline, scratch, preload))
        try:
            _start_deaf(pool, count)
            yield pool
        except BrokenExecutor as error:
            raise Refusal("A worker was killed, perhaps for lack of memory. Nothing was written.") from error
        finally:
            our_end.close()
            pool.shutdown(cancel_futures=True)


def _start_deaf(pool: ProcessPoolExecutor, count: int) -> None:
    """Workers inherit this deafness to Ctrl-C and to the pool's own SIGTERM, so each lives to end its children."""
    previous = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        for _ in range(count):
            pool.submit(int)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(settings)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _prepare(lifeline: Connection, scratch: str, preload: list[str]) -> None:
    """Leave nothing of the instructor's for a child to inherit: no environment and no arguments."""
    for name in set(os.environ) - KEPT - set(SET):
        del os.environ[name]
    os.environ.update(PATH=os.defpath, TMPDIR=scratch, PYTHONUTF8="1")
    sys.argv = sys.argv[:1]
    tempfile.tempdir = scratch
    multiprocessing.set_forkserver_preload(preload)
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """Wait until the command closes its end, or dies."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    try:
        end_all()
    finally:
        os._exit(0)
