from tests import lab
from tests.support import require


def test_a_student_answers_an_exercise_and_moves_a_slider(tmp_path):
    require(lab.CHROMIUM, "chromium on PATH")
    from playwright.sync_api import expect

    expect.set_options(timeout=90_000)
    with lab.started(tmp_path) as server, lab.browser_page(server) as page:
        page.goto(f"{server['url']}?token={server['token']}")
        expect(page.get_by_role("heading", name="Start here")).to_be_visible()
        page.get_by_role("link", name="1 · From scores to a distribution").first.click()
        expect(page.get_by_role("heading", name="From scores to a distribution")).to_be_visible()
        lab.run_all(page)

        lab.show_cell(page, "def to_probabilities").locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type("def to_probabilities(z):\nreturn np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)")
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(lab.show_cell(page, 'check("to_probabilities"')).to_contain_text("to_probabilities: passed")

        cell = lab.show_cell(page, "explore.three_scores")
        picture = cell.locator("img.widget-image")
        before = picture.screenshot()
        cell.locator(".noUi-handle").first.press("ArrowLeft")
        expect(cell).to_contain_text("The exponentials total 10.40")
        expect(cell).to_contain_text("Running on your to_probabilities")
        assert picture.screenshot() != before
