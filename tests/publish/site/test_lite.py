"""A student's visit to JupyterLite. The tests share it, and follow one another."""

import json
import os
import shutil
import zipfile

import pytest

from helpers import questions
from helpers.copies import STAMP
from helpers.exercises import find
from tests.publish.site.browsing import Visitor, run_cell, run_code, served, wait_for_notebook
from tests.support import ROOT, Lesson, command, read_grades, stored_answers

pytestmark = pytest.mark.site
NOTEBOOK = "02_stable_shifting.ipynb"
RIGHT = """def softmax(logits):
    e = np.exp(logits - logits.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)"""
WRONG = "def logsumexp(logits):\n    return np.log(np.exp(logits).sum(axis=1))"
ENDLESS = "def softmax(logits):\n    while True:\n        pass"
SLIDER = """import ipywidgets
slider, label = ipywidgets.IntSlider(0, max=2), ipywidgets.Label()
slider.observe(lambda change: setattr(label, "value", f"Python saw {change.new}"), "value")
ipywidgets.VBox([slider, label])"""
TYPE = """text => {
    jupyterapp.shell.currentWidget.content.widgets[0].model.sharedModel.source += text;
}"""
SOURCES = """jupyterapp.shell.currentWidget.content.widgets.map(
    cell => cell.model.sharedModel.source
)"""
OPEN_FILES = "[...jupyterapp.shell.widgets('main')].flatMap(tab => tab.context?.path ?? [])"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    with served(folder) as address:
        yield folder / "softmax", f"{address}softmax/"


def publish(host, numbers):
    site, address = host
    shutil.rmtree(site, ignore_errors=True)
    result = command("site", "--out", site, "--lessons", numbers, "--url", address, cwd=ROOT)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.fixture(scope="module")
def visitor(browser, host, mirror):
    publish(host, "02")
    _, address = host
    visitor = Visitor(browser, address, mirror)
    visitor.page.goto(address + NOTEBOOK.replace(".ipynb", ".html"))
    visitor.page.get_by_text("Run in your browser").click()
    wait_for_notebook(visitor.page)
    return visitor


@pytest.fixture(scope="module")
def page(visitor):
    visitor.page.get_by_text("Your work lives in this browser").last.wait_for()
    assert run_cell(visitor.page, "import numpy") == ""
    return visitor.page


def test_the_site_holds_only_the_chosen_lessons(visitor, host):
    site, address = host
    assert sorted(path.name[:2] for path in site.glob("lite/files/*")) == ["00", "02"]
    assert not [path for path in site.glob("*.html") if b'href="03_' in path.read_bytes()]
    with zipfile.ZipFile(next(site.glob("lite/wheels/softmax*"))) as wheel:
        assert not [name for name in wheel.namelist() if "lesson_03" in name]
    assert f"{address}colab/softmax_course-" in (site / "colab" / NOTEBOOK).read_text("utf-8")


def test_matplotlib_is_fetched_for_a_figure(page):
    """The lesson's first cell has named `explore`, but no cell has imported matplotlib."""
    loaded = "import pyodide_js; print('matplotlib' in pyodide_js.loadedPackages.to_py())"
    assert run_code(page, f"# explore.figure\n{loaded}").strip() == "True"


def test_an_endless_loop_is_stopped(page):
    run_cell(page, "def softmax(", ENDLESS)
    assert "not right yet" in run_cell(page, 'check("softmax"')


def test_checks_hints_and_questions(page):
    run_cell(page, "def softmax(", RIGHT)
    assert "softmax: passed" in run_cell(page, 'check("softmax"')
    run_cell(page, "def logsumexp(", WRONG)
    assert "logsumexp: not right yet" in run_cell(page, 'check("logsumexp"')
    assert "Hint 1" in run_code(page, "print(hint('softmax').html)")
    asked = next(q for q in questions.of_lesson("02") if isinstance(q, questions.Choice))
    start = f'respond("{asked.name}"'
    assert f"Right: {asked.right}" in run_cell(page, start, f'{start}, "{asked.right}")')


def test_stored_answers_get_the_same_verdicts_in_32_bits(page):
    names = ["softmax", "logsumexp", "masked_softmax"]
    answers = [answer for answer in stored_answers() if answer["exercise"] in names][::4]
    code = f"""
from helpers import reference
for answer in {answers!r}:
    namespace = {{"np": np, "reference": reference}}
    exec(answer["source"], namespace)
    print(bool(check(answer["exercise"], namespace[answer["exercise"]])))
"""
    assert run_code(page, code).split() == [str(answer["right"]) for answer in answers]


def test_a_slider_reaches_python(page):
    run_cell(page, "progress()", SLIDER)
    page.locator(".noUi-base").last.click()
    page.get_by_text("Python saw 1").wait_for()


@pytest.mark.skipif("PYODIDE_WHEELS" not in os.environ, reason="needs Pyodide's matplotlib")
def test_a_figure_follows_its_slider(page):
    run_cell(page, "explore.common_shift")
    cell = page.locator(".jp-Cell.jp-mod-active")
    before = cell.locator(".widget-image").get_attribute("src")
    cell.locator(".noUi-handle").first.press("ArrowLeft")
    cell.locator(f".widget-image:not([src='{before}'])").wait_for()


def test_the_download_grades_as_its_cards_showed(page, tmp_path):
    page.get_by_role("button", name="Download").hover()
    page.evaluate(TYPE, "the last keystroke")
    with page.expect_download() as download:
        page.mouse.down()
        page.mouse.up()
    assert b"the last keystroke" in download.value.path().read_bytes()
    download.value.save_as(tmp_path / "in/ada" / download.value.suggested_filename)
    out = tmp_path / "out"
    result = command("grade", tmp_path / "in", "--lessons", "02", "--out", out, "--unconfined")
    assert result.returncode == 0, result.stderr
    grades = read_grades(out)["ada"]
    assert float(grades["softmax"]) == find("softmax").points
    assert float(grades["logsumexp"]) < find("logsumexp").points


def test_work_survives_a_reload_and_an_update_without_being_saved_by_hand(page, host):
    """JupyterLab's own autosave, every two minutes, would come too late for this."""
    run_cell(page, "def masked_softmax(", "# not saved by hand")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty", timeout=30_000)
    worked = page.evaluate(SOURCES)
    publish(host, "02,03")
    page.reload()
    wait_for_notebook(page)
    assert RIGHT in worked and page.evaluate(SOURCES) == worked
    page.get_by_text(Lesson("03").path.stem).first.wait_for()


def test_a_corrected_lesson_is_offered_and_the_work_is_kept(page, host):
    site, _ = host
    worked = page.evaluate(SOURCES)
    assert not page.get_by_text("newer version").count()
    path = site / "lite/files" / NOTEBOOK
    corrected = json.loads(path.read_bytes())
    corrected["cells"][0]["source"] = "Corrected"
    corrected["metadata"][STAMP]["edition"] = "later"
    path.write_text(json.dumps(corrected))
    page.reload()
    page.get_by_text("Open it, and keep mine too").click()
    page.wait_for_function(f"{SOURCES}[0] === 'Corrected'")

    backup, _ = page.evaluate(OPEN_FILES)
    page.goto(f"{page.url.partition('?')[0]}?path={backup}")
    wait_for_notebook(page)
    assert page.evaluate(SOURCES) == worked
    assert page.evaluate(OPEN_FILES) == [backup]  # the other would start a second Python


def test_the_visit_needed_only_the_site_and_pyodide(visitor):
    assert [url for url in visitor.refused if not url.endswith("/favicon.ico")] == []
    assert "pyodide.asm.wasm" in [file.name for file in visitor.from_cdn]
