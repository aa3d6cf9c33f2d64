"""Workers that mark students, one for each core. No process outlives the command."""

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

from ...course import ONE_THREAD, Refusal
from ...exercises import lesson_modules
from .confine import Limits, obstacle
from .process import CannotConfine, Process, end_all

KEPT = {"PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT"}
# The safe path keeps a student's random.py in the current folder from hiding Python's.
SET = ONE_THREAD | {"PYTHONSAFEPATH": "1", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
# The fork server imports these once, or every child would.
NEEDED = [f"{__package__}.child", __name__, "helpers.cli", "py_landlock", "pyseccomp"]
# Students' own cells often plot. This pays off in a class, but not for a few.
POPULAR = ["matplotlib.pyplot", "matplotlib.backends.backend_agg", "scipy.special"]


@contextmanager
def workers(tasks: int) -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("spawn")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = max(1, min(cores or 1, tasks, 60))
    preload = NEEDED + lesson_modules() + (POPULAR if tasks > 10 * count else [])
    lifeline, our_end = context.Pipe(duplex=False)
    # The fork server's socket lies in the scratch folder, and its path has room for 100 bytes.
    is_long = sys.platform == "linux" and len(os.fsencode(tempfile.gettempdir())) > 60
    parent = "/tmp" if is_long else None
    folder = tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
    with folder as scratch, _environment(SET):
        os.chmod(scratch, 0o711)
        pool = ProcessPoolExecutor(count, context, _prepare, (lifeline, scratch, preload))
        try:
            _start_deaf(pool, count)
            yield pool
        except BrokenExecutor as error:
            message = "A worker was killed, perhaps for lack of memory. Nothing was written."
            raise Refusal(message) from error
        finally:
            our_end.close()
            pool.shutdown(cancel_futures=True)


def confinement_fault() -> str:
    """In a worker: confine a child that runs nothing. Says what went wrong and what to do."""
    if reason := obstacle():
        return reason
    try:
        with Process(Limits(confined=True)):
            return ""
    except CannotConfine as fault:
        return str(fault)


def _start_deaf(pool: ProcessPoolExecutor, count: int) -> None:
    """Workers inherit this deafness to Ctrl-C and SIGTERM, so each lives to end its children."""
    endings = signal.SIGINT, signal.SIGTERM
    previous = {number: signal.signal(number, signal.SIG_IGN) for number in endings}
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
    """Leave a child nothing of the instructor's to inherit: no environment and no arguments."""
    for name in set(os.environ) - KEPT - set(SET):
        del os.environ[name]
    os.environ.update(PATH=os.defpath, TMPDIR=scratch, TEMP=scratch, USERPROFILE=scratch)
    os.environ["IPYTHONDIR"] = tempfile.mkdtemp(dir=scratch)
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
