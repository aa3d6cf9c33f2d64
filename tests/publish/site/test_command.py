"""What can be tested without Sphinx, JupyterLite or a browser."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.cli import main
from helpers.exercises import lessons
from helpers.publish import site
from helpers.publish.site import pages
from helpers.questions import Written
from tests.support import ROOT, write


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def refused(*arguments):
        assert main(["site", "--out", str(tmp_path / "site"), *arguments]) == 2
        assert not (tmp_path / "site/index.html").exists()
        return capsys.readouterr().err

    return refused


@pytest.mark.parametrize(
    "url",
    ["example.org", "", "https://example.org/a b", "https://example.org/$(id)", "http://a/?b"],
)
def test_an_address_that_is_no_plain_folder_is_refused(refusal, url):
    assert "--url takes the address of a folder" in refusal("--url", url)


def test_a_missing_extra_is_named(refusal, monkeypatch):
    monkeypatch.setattr(site, "EXTRA", ["not_installed"])
    assert "uv run --extra site" in refusal()


def test_a_folder_in_use_is_left_alone(refusal, tmp_path, monkeypatch):
    monkeypatch.setattr(site, "EXTRA", [])
    mine = write(tmp_path / "site/mine.txt", b"mine")
    assert "is not empty" in refusal()
    assert mine.read_bytes() == b"mine"


def page_of(*sources):
    cells = [new_markdown_cell("# Title\n\nOpening."), *map(new_code_cell, sources)]
    return pages.reading_page(lessons()[0], new_notebook(cells=cells))


def test_a_page_leaves_out_the_cells_that_only_a_kernel_can_answer():
    page = page_of('check("softmax", softmax)', "checked = 1", "progress()")
    assert [cell.source for cell in page.cells[1:]] == ["checked = 1"]


def test_an_explanation_stays_text(monkeypatch):
    question = Written("why", "If `a < b`, <b>no</b>.\n\n# And *so* on")
    monkeypatch.setattr("helpers.questions.find", lambda name: question)
    folded = page_of('respond("why", ...)').cells[1].source
    assert "If <code>a &lt; b</code>, &lt;b&gt;no&lt;/b&gt;." in folded
    assert folded.startswith("<details") and "\n" not in folded


def test_what_follows_a_question_is_folded_with_its_answer(monkeypatch):
    monkeypatch.setattr("helpers.questions.find", lambda name: Written("why", "So."))
    printed = [new_output("stream", text="2")]
    cells = [new_markdown_cell("# Title"), new_code_cell('respond("why", ...)')]
    cells += [new_code_cell("print(2)", outputs=printed) for _ in range(2)]
    cells += [cells[1], new_markdown_cell("## Next"), new_code_cell("print(2)", outputs=printed)]
    page = pages.reading_page(lessons()[0], new_notebook(cells=cells))
    tags = [cell.metadata.get("tags") for cell in page.cells if cell.cell_type == "code"]
    assert tags == [["hide-output"], None, None]


def test_a_figure_is_shown_without_its_call_and_folded_straight_after_a_question(monkeypatch):
    monkeypatch.setattr("helpers.questions.find", lambda name: Written("why", "So."))
    drawn = [new_output("display_data", {"image/png": ""})]
    cells = [new_markdown_cell("# Title")]
    for words in ([], [new_markdown_cell("Move the slider.")]):
        figure = new_code_cell("explore.chart(p)", outputs=drawn)
        cells += [new_code_cell('respond("why", ...)'), *words, figure]
    page = pages.reading_page(lessons()[0], new_notebook(cells=cells))
    tags = [cell.metadata.tags for cell in page.cells if cell.cell_type == "code"]
    assert tags == [["hide-output", "remove-input"], ["remove-input"]]


def test_the_pretrained_model_is_not_offered_in_the_browser():
    assert "lite/" in page_of("from helpers import explore").cells[0].source
    opening = page_of("from helpers import explore, pretrained").cells[0].source
    assert "lite/" not in opening and "needs a local install or Colab" in opening
