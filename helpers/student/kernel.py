"""An IPython extension for the kernels that `start` launches.

Loading it imports `helpers`, which is what explains a NameError before the setup cell has run. It
defines no name in the notebook, so nothing works here that would fail when graded.
"""

import contextvars
import threading
from typing import Any

from IPython.display import DisplayHandle, display

from .. import copies
from ..checking.card import BLUE, Card, box, prose
from ..notebook.cells import notebook_path

PATIENCE = 8  # seconds
STILL_RUNNING = (
    "This cell is still running. If it may be a loop that never ends, stop it with the ■ button "
    "in the toolbar, or Kernel ▸ Interrupt Kernel. Your work stays as it is."
)


class SlowCellNote:
    """Says how to stop a cell for as long as it runs on."""

    def __init__(self) -> None:
        self.timer: threading.Timer | None = None
        self.shown: DisplayHandle | None = None

    def before(self, _: object) -> None:
        self.after(None)
        this_cell = contextvars.copy_context()  # by which ipykernel knows where output goes
        self.timer = threading.Timer(PATIENCE, this_cell.run, [self._show])
        self.timer.daemon = True
        self.timer.start()

    def _show(self) -> None:
        self.shown = display(_note(STILL_RUNNING), display_id=True)

    def after(self, _: object) -> None:
        if self.timer:
            self.timer.cancel()
            self.timer.join()
        if self.shown:
            self.shown.update({"text/plain": ""}, raw=True)
        self.timer = self.shown = None


def _note(text: str) -> Card:
    return Card(text, box(BLUE, prose(text)))


def load_ipython_extension(shell: Any) -> None:
    def tell_news_once(_: object) -> None:
        shell.events.unregister("pre_run_cell", tell_news_once)
        path = notebook_path()
        copy = copies.load(path) if path else None
        news = copies.news(path.name, copy) if path and copy else ""
        if news:
            display(_note(news))

    note = SlowCellNote()
    shell.events.register("pre_run_cell", note.before)
    shell.events.register("post_run_cell", note.after)
    shell.events.register("pre_run_cell", tell_news_once)
