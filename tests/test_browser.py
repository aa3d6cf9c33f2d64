"""A student's days with the course, in JupyterLab under Chromium."""

import os

import pytest

from helpers import copies
from tests import lab
from tests.support import Lesson, require

NAME = "01_scores_to_distribution.ipynb"
SETUP, ANSWER, CHECK = "import numpy", "def to_probabilities", 'check("to_probabilities"'
WIDGET = "explore.three_scores"
RIGHT = "def to_probabilities(z): return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)"
RUN_ALL = "Run ▸ Run All Cells"


@pytest.fixture
def expect():
    require(lab.CHROMIUM, "chromium on PATH")
    from playwright.sync_api import expect

    expect.set_options(timeout=90_000)
    return expect


def short_lesson():
    """The cells that these tests use, in a copy that has been worked in."""
    lesson = Lesson("01", "notebooks")
    copies.without_outputs(lesson.document)
    kept = [0, *map(lesson.at, (SETUP, WIDGET, ANSWER, CHECK))]
    lesson.cells[:] = [lesson.cells[index] for index in kept]
    return lesson


def visit(page, server):
    page.goto(f"{server['url']}?token={server['token']}")
    lab.wait_for_kernel(page)


def do(page, command):
    page.evaluate(f"jupyterapp.commands.execute('{command}').then(() => null)")


def run_cell(page, start):
    cell = lab.show_cell(page, start)
    do(page, "notebook:run-cell")
    return cell


def answer(page, source):
    """Type over the answer and run it, then its check."""
    lab.show_cell(page, ANSWER).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)
    run_cell(page, ANSWER)
    return run_cell(page, CHECK)


def count_cells(page):
    return page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length")


def press_delete(page, start):
    lab.show_cell(page, start)
    do(page, "notebook:delete-cell")


def in_terminal(page, line):
    """What a command prints. The terminal draws on a canvas, so we listen to its session."""
    session = "jupyterapp.shell.currentWidget.content.session"
    page.wait_for_function(f"{session}?.connectionStatus === 'connected'")
    page.evaluate(
        f"""line => {{
            window.printed = '';
            {session}.messageReceived.connect((_, message) => printed += message.content);
            {session}.send({{type: 'stdin', content: [line + '; echo $((6 * 7))ended\\r']}});
        }}""",
        line,
    )
    page.wait_for_function("printed.includes('42ended')")
    return page.evaluate("printed")


@pytest.mark.slow
def test_a_student_slips_answers_moves_a_slider_and_restarts(tmp_path, expect):
    short_lesson().save(tmp_path / NAME)
    with lab.started(tmp_path) as server, lab.browser_page(server) as page:
        visit(page, server)
        expect(page.get_by_role("heading", name="From scores to a distribution")).to_be_visible()
        skipped_setup = run_cell(page, CHECK)
        expect(skipped_setup).to_contain_text(RUN_ALL)
        expect(skipped_setup).not_to_contain_text("Traceback")
        for start in ("# 1", SETUP):
            press_delete(page, start)
        assert count_cells(page) == 5

        lab.run_all(page)
        expect(answer(page, RIGHT)).to_contain_text("to_probabilities: passed")
        widget = lab.show_cell(page, WIDGET)
        expect(widget).to_contain_text("Running on your to_probabilities")  # with no move
        picture = widget.locator("img.widget-image")
        before, readout = picture.screenshot(), widget.locator(".widget-html").inner_text()
        widget.locator(".noUi-handle").first.press("ArrowLeft")
        expect(widget.locator(".widget-html")).not_to_have_text(readout, use_inner_text=True)
        assert picture.screenshot() != before
        expect(widget.get_by_text(RUN_ALL)).to_be_hidden()
        expect(widget.locator("img:visible")).to_have_count(1)
        expect(answer(page, RIGHT + " +")).to_contain_text("Nothing was checked")

        do(page, "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(lab.show_cell(page, WIDGET).get_by_text(RUN_ALL)).to_be_visible()
        assert page.get_by_text("Jupyter news").count() == 0


@pytest.mark.slow
def test_the_next_day_opens_where_the_student_left_off(tmp_path, expect):
    """The copy is as the first release made them: older, and with its text unprotected."""
    work, home = tmp_path / "my-work", tmp_path / "home"
    lesson = short_lesson()
    lesson.document["metadata"][copies.STAMP] = {"fingerprint": "older"}
    lesson.cells[0].update(id="top-1", metadata={})
    lesson.save(work / NAME)
    with lab.started(work, home=home) as server, lab.browser_page(server) as page:
        visit(page, server)
        lab.run_all(page)
        expect(lab.show_cell(page, SETUP)).to_contain_text("softmax-course reset 01")
        expect(lab.show_cell(page, WIDGET).locator("img.widget-image")).to_be_visible()
        do(page, "docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        visit(page, server)  # a reload, in which the server takes the widget to be alive
        widget = lab.show_cell(page, WIDGET)
        expect(widget.get_by_text(RUN_ALL)).to_be_visible()
        expect(widget.locator("img:visible")).to_have_count(1)
        expect(widget.get_by_text("Error displaying widget")).to_be_hidden()

    assert copies.WIDGET_VIEW in (work / NAME).read_text("utf-8")
    with lab.started(work, home=home) as server, lab.browser_page(server) as page:
        visit(page, server)
        widget = lab.show_cell(page, WIDGET)
        expect(widget.get_by_text("This is a saved picture")).to_be_visible()
        expect(widget.locator("img:visible")).to_have_count(1)
        expect(widget.locator(".jp-InputPrompt")).to_have_text("[ ]:")
        expect(widget).not_to_contain_text("Error displaying widget")
        press_delete(page, "# 1")
        assert count_cells(page) == 5
        lab.run_all(page)
        expect(lab.show_cell(page, WIDGET).locator(".noUi-handle").first).to_be_visible()


@pytest.mark.slow
def test_an_endless_loop_and_the_terminal(tmp_path, expect, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)  # as when `start` is called by its full path
    short_lesson().insert(1, "while True:\n    __import__('time').sleep(0.05)").save(
        tmp_path / NAME
    )
    with lab.started(tmp_path) as server, lab.browser_page(server) as page:
        visit(page, server)
        loop = lab.show_cell(page, "while True")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        expect(loop).to_contain_text("Interrupt Kernel")
        do(page, "notebook:interrupt-kernel")
        expect(loop).to_contain_text("KeyboardInterrupt")
        expect(loop).not_to_contain_text("Interrupt Kernel")

        do(page, "terminal:create-new")
        assert "is a fresh copy" in in_terminal(page, "softmax-course reset 01")
        assert len(list(tmp_path.glob("*.bak"))) == 1
