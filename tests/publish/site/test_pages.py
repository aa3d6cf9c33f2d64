"""The whole course's reading pages, under a sub-path."""

import json
import re
import zipfile
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from helpers import questions
from helpers.exercises import lessons
from helpers.publish.marked import SOLUTION
from tests.publish.site.browsing import Visitor, served
from tests.support import ROOT, Lesson, command

pytestmark = pytest.mark.site
PAGES = ["index", "notation", *(lesson.notebook for lesson in lessons())]
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
# The text of what would fail WCAG's contrast of 4.5 against the colours behind it.
FAINT = """() => {
    const rgba = colour => colour.match(/[\\d.]+/g).map(Number);
    const behind = node => {
        if (!node) return [255, 255, 255];
        const [r, g, b, alpha = 1] = rgba(getComputedStyle(node).backgroundColor);
        const below = alpha < 1 ? behind(node.parentElement) : [0, 0, 0];
        return [r, g, b].map((value, i) => alpha * value + (1 - alpha) * below[i]);
    };
    const linear = value => ((value / 255 + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const hasText = node => [...node.childNodes].some(child => child.data?.trim());
    const isFaint = node => {
        const pair = [light(rgba(getComputedStyle(node).color)), light(behind(node))];
        return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05) < 4.5;
    };
    const nodes = [...document.querySelectorAll('article *')];
    return nodes.filter(hasText).filter(isFaint).map(node => node.outerHTML.slice(0, 100));
}"""
SQUEEZED = """[...document.querySelectorAll('.cell_input pre, article img')]
    .filter(node => node.checkVisibility())
    .filter(node => (node.naturalWidth ?? node.scrollWidth) > node.clientWidth)
    .map(node => node.alt ?? node.innerText)"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, mirror):
    out = tmp_path_factory.mktemp("host") / "courses/softmax"
    result = command("site", "--out", out, cwd=ROOT)
    assert (result.returncode, result.stderr) == (0, "")
    return out


@pytest.fixture(scope="module")
def address(site):
    with served(site.parent.parent) as host:
        yield f"{host}courses/softmax/"


@pytest.fixture(scope="module")
def phone(browser, address, mirror):
    return Visitor(browser, address, mirror, **PHONE)


def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(site, name):
    page = parsed(site / f"{name}.html")
    assert not page.select(".xref.myst, .problematic, .system-message")
    for tag in page.select("[href], [src]"):
        link = urlsplit(tag.get("href") or tag["src"])
        if link.scheme or tag.name == "use":
            continue
        target = site / unquote(link.path or f"{name}.html")
        assert not link.path.startswith("/") and target.is_file(), link
        if link.fragment:
            assert (parsed(target) if link.path else page).find(id=link.fragment), link
        if link.query.startswith("path="):
            assert (site / "lite/files" / link.query.removeprefix("path=")).is_file()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_well_on_a_phone_in_the_dark(phone, address, name):
    page = phone.page
    page.goto(f"{address}{name}.html")
    page.evaluate("window.MathJax?.startup?.promise")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    assert page.evaluate(FAINT) == []
    assert page.locator("mjx-container").count() == page.locator(".math").count()
    assert page.locator("mjx-merror, mjx-mtext[style*=red]").count() == 0
    for picture in page.locator("article img").all():
        assert picture.evaluate("image => image.naturalWidth") > 0
        assert " " in picture.get_attribute("alt")
    page.evaluate("document.querySelectorAll('pre, code, .math').forEach(node => node.remove())")
    assert not re.findall(r".*(?:\$[^\d\s]|\*\*|\\frac|\]\().*", page.inner_text("article"))
    assert phone.refused == []


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.number)
def test_a_page_has_the_figures_and_questions_but_no_solution(site, lesson):
    page = parsed(site / f"{lesson.notebook}.html")
    student = Lesson(lesson.number, "notebooks")
    assert len(page.select("article img")) == student.data().count(b'"image/png": "')
    assert len(page.select("details.answer")) == len(questions.of_lesson(lesson.number))
    assert not page.select("details[open]")

    shown = page.get_text()
    for folder in ("colab", "lite/files"):
        cells = json.loads((site / folder / student.path.name).read_bytes())["cells"]
        shown += "".join("".join(cell["source"]) for cell in cells)
    given = "".join(cell["source"] for cell in student.cells)
    for cell in Lesson(lesson.number).code:
        for solution in SOLUTION.finditer(cell["source"]):
            lines = [line.strip() for line in solution[0].splitlines()]
            assert not [line for line in lines if line not in given and line in shown]


def test_no_code_scrolls_and_no_figure_shrinks_on_a_laptop(browser, address, mirror):
    page = Visitor(browser, address, mirror, viewport={"width": 1280, "height": 720}).page
    for lesson in lessons():
        page.goto(f"{address}{lesson.notebook}.html")
        assert page.evaluate(SQUEEZED) == []


def test_the_front_page_asks_each_lesson_its_question(site):
    _, *openings = parsed(site / "index.html").select("article dd")
    assert len(openings) == len(lessons()) - 1
    assert all("?" in opening.text for opening in openings)


def test_the_site_holds_no_other_notebooks_and_no_other_extensions(site):
    names = {f"{lesson.notebook}.ipynb" for lesson in lessons()}
    folders = {path.parent for path in site.rglob("*.ipynb") if path.name in names}
    assert folders == {site / "colab", site / "lite/files"}
    with zipfile.ZipFile(next(site.glob("colab/*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "quiz" in name or ".ipynb" in name]
    extensions = {path.name for path in site.glob("lite/extensions/*/*")}
    assert extensions == {"pyodide-kernel-extension", "jupyterlab-manager"}


def test_the_keyboard_reaches_the_buttons_and_unfolds_an_answer(browser, address, mirror):
    page = Visitor(browser, address, mirror).page
    page.goto(f"{address}{lessons()[1].notebook}.html")

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("a.skip-to-content")
    page.keyboard.press("Enter")
    tab_to("a.button.first")
    tab_to("details.answer summary")
    explanation = page.locator("details.answer p").first
    assert not explanation.is_visible()
    page.keyboard.press("Enter")
    assert explanation.is_visible()


def test_a_colab_copy_learns_the_address_as_it_is_downloaded(phone, address, site):
    phone.page.goto(f"{address}{lessons()[1].notebook}.html")
    with phone.page.expect_download() as download:
        phone.page.get_by_text("Download for Colab").click()
    assert download.value.suggested_filename == f"{lessons()[1].notebook}.ipynb"
    set_up = "".join(json.loads(download.value.path().read_bytes())["cells"][0]["source"])
    assert f" {address}colab/{next(site.glob('colab/*.whl')).name}\n" in set_up
