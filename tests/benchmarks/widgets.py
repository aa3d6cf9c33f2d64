"""Every widget beside the same picture through `interact`, in a real JupyterLab.

The kernel's times are of the control that gains least, and the browser's of the first slider.
"""

import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook

from helpers import pretrained
from helpers.exercises import lessons
from helpers.publish.build import METADATA
from tests import lab
from tests.benchmarks.measure import row, table
from tests.explore.driving import widget_in
from tests.support import ROOT, Lesson

MOVES = 10
TYPED = "Send your card to claim it"
# Presses a key or types, and resolves once the new picture has been decoded.
ONE_MOVE = """async (cell, i) => {
    const before = cell.querySelector('img:not(.saved-picture)').src;
    const handle = cell.querySelector('.noUi-handle');
    const start = performance.now();
    if (handle) {
        const key = i === 0 ? 'Home' : 'ArrowRight';
        handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
    } else {
        const box = cell.querySelector('input');
        box.value = i % 2 ? 'free lunch today' : 'send your card';
        box.dispatchEvent(new Event('input', {bubbles: true}));
    }
    while ((cell.querySelector('img:not(.saved-picture)')?.src ?? before) === before) {
        if (performance.now() - start > 3000) return null;  // this move left the picture as it was
        await new Promise(resume => setTimeout(resume, 1));
    }
    await cell.querySelector('img:not(.saved-picture)').decode();
    return performance.now() - start;
}"""


def with_interact(live):
    """What a teacher would otherwise write: the same controls, and a new figure for every move."""
    import ipywidgets
    import matplotlib.pyplot as plt

    from helpers.explore.live import styled

    def redraw(**values):
        with styled():
            figure = plt.figure(figsize=live.figure.get_size_inches())
            live.move(live.draw(figure), values)
            for artist in figure.findobj(lambda artist: artist.get_animated()):
                artist.set_animated(False)
            plt.show()

    controls = {name: make() for name, make in live.make_controls.items()}
    return ipywidgets.interactive(redraw, **controls)


def positions(control):
    """Values from one end of a control to the other, or the keystrokes of a message."""
    if hasattr(control, "options"):
        values = list(control.options)
    elif hasattr(control, "min"):
        values = np.arange(control.min, control.max + control.step / 2, control.step).tolist()
    else:
        return [TYPED[:length] for length in range(len(TYPED) - MOVES, len(TYPED) + 1)]
    stride = max(len(values) // MOVES, 1)
    return list(islice(cycle(values[::stride]), MOVES + 1))


def kernel_ms(control):
    """The median processor time of a move."""
    start_value, found = control.value, []
    for value in positions(control):
        start = time.process_time()
        control.value = value
        found.append(time.process_time() - start)
    control.value = start_value
    return 1000 * statistics.median(found[1:])


def least_gain(live, twin):
    """The name of the control that gains least on its twin, and the milliseconds of both."""
    twins = dict(zip(live.controls, twin.kwargs_widgets, strict=True))
    ours = {name: kernel_ms(control) for name, control in live.controls.items()}
    theirs = {name: kernel_ms(control) for name, control in twins.items()}
    worst = min(ours, key=lambda name: theirs[name] / ours[name])
    return worst, ours[worst], theirs[worst]


def timed_cells(before, name, call):
    return [
        f"{before}live = explore.{name}{call}\ntwin = with_interact(live)",
        f"live  # {name}",
        f"twin  # {name}",
        f"print('{name}', 'kernel', *least_gain(live, twin))",
    ]


def notebook_for(lesson):
    """The lesson with each widget beside its twin, and the widgets' names."""
    cells = [
        f"import sys; sys.path.append({str(ROOT)!r})",
        f"from {__name__} import least_gain, with_interact",
    ]
    names = []
    for cell in Lesson(lesson.number).code:
        needs_the_model = "nbval-skip" in cell["metadata"].get("tags", [])
        if needs_the_model and not pretrained.is_ready():
            continue
        if widget := widget_in(cell):
            names.append(widget["name"])
            cells += timed_cells(**widget.groupdict())
        else:
            cells.append(cell["source"])
    code = [new_code_cell(source) for source in cells]
    return new_notebook(cells=code, metadata=METADATA), names


def browser_ms(page, start):
    cell = lab.show_cell(page, start)
    cell.locator("img:not(.saved-picture)").wait_for()
    found = []
    for move in range(MOVES + 1):
        lab.wait_for_kernel(page)
        page.wait_for_timeout(250)
        found.append(cell.evaluate(ONE_MOVE, move))
    return float(statistics.median(filter(None, found[1:])))


def run(page, server, file):
    page.goto(f"{server['url']}lab/tree/{file}?reset&token={server['token']}")
    page.wait_for_function(f"window.jupyterapp?.shell.currentWidget?.title.label === '{file}'")
    lab.run_all(page)
    page.wait_for_timeout(1000)
    lab.wait_for_kernel(page)


def report(page, name):
    cell = lab.show_cell(page, f"print('{name}'")
    *_, control, ours, theirs = cell.get_by_text(f"{name} kernel").text_content().split()
    in_kernel = float(ours), float(theirs)
    in_browser = browser_ms(page, f"live  # {name}"), browser_ms(page, f"twin  # {name}")
    row(name, control, *with_gain(*in_kernel), *with_gain(*in_browser))


def with_gain(ours, theirs):
    return ours, theirs, theirs / ours


def main():
    comparison = ["interact, ms", "times faster"]
    table("widget", "control", "kernel, ms", *comparison, "browser, ms", *comparison)
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.started(folder) as server,
        lab.browser_page(server) as page,
    ):
        page.set_default_timeout(300_000)  # for a Run All that moves every control
        for lesson in lessons():
            notebook, names = notebook_for(lesson)
            if not names:
                continue
            file = f"timed{lesson.number}.ipynb"
            nbformat.write(notebook, Path(folder, file))
            run(page, server, file)
            for name in names:
                report(page, name)
            page.evaluate("jupyterapp.commands.execute('docmanager:save')")
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
