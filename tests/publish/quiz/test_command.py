import html
import re
from collections import Counter
from random import Random

import pytest

from helpers.cli import main
from helpers.exercises import lessons
from helpers.publish import quiz
from helpers.publish.quiz.exact import show
from helpers.publish.quiz.pages import pages
from helpers.publish.quiz.papers import Question, Quiz, compose
from tests import lab
from tests.support import require

LESSONS = quiz.kinds_by_lesson()


def write(out, *options):
    assert main(["quiz", "--out", str(out), *options]) == 0
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(out.iterdir())}


def words(page):
    text = html.unescape(re.sub(r"<[^>]+>", "", page.partition("<body>")[2]))
    return re.sub(r"\s+", "", text)


def plain(value):
    return re.sub(r"[\s`]|[_^]\{|\}", "", show(value))


def test_four_papers_and_their_mark_scheme(tmp_path):
    files = write(tmp_path, "--lessons", "01,02,03", "--seed", "7")
    assert list(files) == ["mark-scheme.html", *(f"paper-{letter}.html" for letter in "ABCD")]
    drawn = compose({number: LESSONS[number] for number in ("01", "02", "03")}, 5, 4, seed=7)
    assert {question.lesson for question in drawn.questions} == {"01", "02", "03"}
    schemes = words(files["mark-scheme.html"]).split("Version")[1:]
    for letter, scheme in zip("ABCD", schemes, strict=True):
        paper = words(files[f"paper-{letter}.html"])
        assert "10minutes" in paper and "seed" not in paper
        for item in (question.versions[letter] for question in drawn.questions):
            assert all(plain(part) in paper for part in [item.text, *item.given.values()])
            assert all(plain(part) in scheme for part in [item.working, *item.key.values()])
            assert plain(item.working) not in paper
    assert not re.search(r"<script|<link|<img|src=|href=|url\(", "".join(files.values()))


def test_a_quiz_is_new_each_time_and_its_seed_repeats_it(tmp_path, capsys):
    first = write(tmp_path / "first", "--lessons", "4")
    seed = re.search(r"--seed (\d+)", capsys.readouterr().out)[1]
    assert write(tmp_path / "again", "--lessons", "04", "--seed", seed) == first
    assert write(tmp_path / "other", "--lessons", "04") != first


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--lessons", "01,02"], "There is no quiz on lesson 02. The lessons that have one: 01."),
        (["--lessons", "99"], "--lessons takes numbers"),
        (["--lessons", "01", "--versions", "0"], "--versions takes 1 to 26"),
        (["--lessons", "01", "--questions", "99"], "--questions takes 1 to"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(options, message, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(quiz, "kinds_by_lesson", lambda: {"01": LESSONS["01"]})
    assert main(["quiz", "--out", str(tmp_path / "out"), *options]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_an_earlier_mark_scheme_is_never_overwritten(tmp_path):
    files = write(tmp_path, "--lessons", "01")
    assert main(["quiz", "--out", str(tmp_path), "--lessons", "01"]) == 2
    assert (tmp_path / "mark-scheme.html").read_text(encoding="utf-8") == files["mark-scheme.html"]


def test_lessons_that_do_not_fit_in_ten_minutes_are_named(tmp_path, capsys):
    files = write(tmp_path, "--lessons", "0,1,2,3,4,5")
    left_out = re.search(r"No room for 0(\d): --questions 6 covers", capsys.readouterr().out)[1]
    assert plain(lessons()[int(left_out)].title) not in words(files["mark-scheme.html"])


@pytest.mark.parametrize("number", LESSONS)
def test_every_kind_differs_between_neighbours(number):
    kinds = LESSONS[number]
    assert len(kinds.all) >= 8 and kinds.calculate and kinds.interpret and kinds.debug
    questions = compose({number: kinds}, len(kinds.all), 4, seed=1).questions
    assert len({question.versions["A"].text for question in questions}) >= 8
    for question in questions:
        a, b, c, d = (item.answer for item in question.versions.values())
        assert a != b != c != d != a, question
    usual = compose({number: kinds}, 5, 1, seed=1).questions
    assert any(question.versions["A"].code for question in usual)


def test_the_right_letter_is_any_letter_and_no_option_comes_twice():
    kinds = [kind for lesson in LESSONS.values() for kind in lesson.interpret]
    items = [kind(Random(f"{kind.__name__} {seed}")) for kind in kinds for seed in range(20)]
    choices = [item for item in items if item.options]
    assert all(len(set(item.options)) == len(item.options) for item in choices)
    letters = Counter(item.key["letter"] for item in choices)
    assert max(letters.values()) < 0.35 * len(choices)


@pytest.mark.slow
def test_even_the_five_tallest_questions_print_on_one_side_of_a4():
    require(lab.CHROMIUM, "chromium on PATH")
    from playwright.sync_api import sync_playwright

    def paper(questions):
        return pages(Quiz(0, "0000", "A", questions), lessons())["paper-A.html"]

    def drawn(kinds):
        return [Question("00", {"A": kind(Random(seed))}) for kind in kinds for seed in range(3)]

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=lab.CHROMIUM, args=lab.QUIET).new_page()
        page.emulate_media(media="print")
        tallest = []
        for sort, count in {"calculate": 3, "interpret": 1, "debug": 1}.items():
            questions = drawn(kind for kinds in LESSONS.values() for kind in getattr(kinds, sort))
            page.set_content(paper(questions))
            assert page.evaluate("document.body.scrollWidth <= document.body.clientWidth + 1")
            heights = page.locator("section").evaluate_all("all => all.map(s => s.offsetHeight)")
            tallest += [questions[heights.index(max(heights))]] * count
        page.set_content(paper(tallest))
        printed = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", printed)) == 1
