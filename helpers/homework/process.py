"""The grader's side of a child process: start it, ask it things within limits, and end it."""

import json
import multiprocessing
import os
import shutil
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ..checking.outcome import Outcome
from ..checking.run import Run
from . import Ungradable, child
from .confine import MEMORY

MAX_REPLY = 2**23
POLL = 0.05
_starting = threading.Lock()


class Lost(Exception):
    """The child had to be given up: "too slow" or "crashed"."""


class Process:
    """Confined children are forked from a server that has seen no student's work. Unconfined ones need no fork."""

    def __init__(self, confined: bool) -> None:
        context: Any = multiprocessing.get_context("forkserver" if confined else "spawn")
        self.connection, theirs = context.Pipe()
        with _starting:
            self.confined, self.scratch = confined, Path(tempfile.mkdtemp())
            self.process = context.Process(target=child.serve, args=(theirs, self.scratch, confined))
            self.process.start()
        theirs.close()
        self.thread = ThreadPoolExecutor(1)  # a child that stops in mid-reply must not block the watch on it
        self.spent = 0.0
        try:
            self.connection.recv_bytes()  # no student's code has run yet
            self.watched = psutil.Process(self.process.pid)
        except (EOFError, OSError) as error:
            self.close()
            raise Ungradable("could not be run: the grading process did not start") from error

    def ask(self, *request: object) -> Any:
        def exchange() -> bytes:
            self.connection.send(request)
            return self.connection.recv_bytes(MAX_REPLY)

        reply = self.thread.submit(exchange)
        try:
            self._watch(reply)
            return json.loads(reply.result())
        except (EOFError, OSError, ValueError, RecursionError, psutil.Error) as error:
            raise Lost("crashed") from error

    def _watch(self, reply: Any) -> None:
        """Charge the child for computing and for sleeping, but not for waiting its turn on a busy machine."""
        if wait([reply], POLL).done:
            return
        start = self.spent
        clock, used = time.monotonic(), sum(self.watched.cpu_times()[:2])
        while not wait([reply], POLL).done:
            last_clock, last_used = clock, used
            clock, used = time.monotonic(), sum(self.watched.cpu_times()[:2])
            # Windows calls every process "running", so there an interval without progress counts as sleep.
            queueing = sys.platform != "win32" and self.watched.status() in ("running", "disk-sleep")
            self.spent += used - last_used or (0 if queueing else min(clock - last_clock, 2 * POLL))
            if self.spent - start > child.SECONDS + 0.2:
                raise Lost("too slow")
            if self.watched.memory_info().rss > 1.5 * MEMORY:
                raise Lost("crashed")

    def close(self) -> None:
        if not self.confined:  # a confined child can have started nothing
            _kill_descendants(self.process.pid)
        self.process.kill()
        self.process.join()
        self.process.close()
        self.thread.shutdown(wait=False)
        self.connection.close()
        shutil.rmtree(self.scratch, ignore_errors=True)


def _kill_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for descendant in reversed(psutil.Process(pid).children(recursive=True)):
            with suppress(psutil.Error):
                descendant.kill()


def end_all() -> None:
    """End every child of this process, and let no other start."""
    _starting.acquire()
    children = psutil.Process().children()
    _kill_descendants(os.getpid())
    psutil.wait_procs(children, timeout=1)


def decode(data: dict[str, Any]) -> Run:
    """A child's reply as a Run. Whatever does not fit raises here or in the judge, and the notebook goes to review."""

    def outcomes(items: list[dict[str, Any]]) -> list[Outcome]:
        return [Outcome(**item) for item in items]

    nested: dict[str, Any] = {
        "outcomes": outcomes(data["outcomes"]),
        "again": Outcome(**data["again"]),
        "helpers": {name: decode(item) for name, item in data["helpers"].items()},
        "mended": {name: outcomes(items) for name, items in data["mended"].items()},
    }
    return Run(**data | nested)
