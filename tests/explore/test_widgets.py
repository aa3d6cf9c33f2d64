"""What holds for every figure. Each lesson's own test drives its widgets."""

import itertools
import re

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from helpers import check, explore
from helpers.exercises import lessons
from helpers.explore.parts import listed
from tests.explore.driving import widget_in
from tests.support import ROOT, Lesson

NUMBERS = [lesson.number for lesson in lessons()]


@pytest.mark.parametrize("number", NUMBERS)
def test_every_widget_is_driven_by_a_lesson_test(number):
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/lessons/*.py"))
    shown = [found["name"] for found in map(widget_in, Lesson(number).code) if found]
    assert [name for name in shown if f"explore.{name}(" not in tests] == []


def diagrams_shown():
    source = "".join(cell["source"] for number in NUMBERS for cell in Lesson(number).code)
    return sorted({int(number) for number in re.findall(r"explore\.diagram\(\W?(\d+)", source)})


@pytest.mark.parametrize("number", diagrams_shown())
def test_diagram_keeps_its_texts_apart_and_inside_the_picture(number):
    figure = explore.diagram(number).figure
    written = [text for text in figure.axes[0].texts if text.get_text()]
    boxes = [(text.get_text(), text.get_window_extent()) for text in written]
    for words, box in boxes:
        assert all(figure.bbox.contains(*corner) for corner in box.corners()), words
    for (words, box), (other_words, other_box) in itertools.combinations(boxes, 2):
        assert not box.overlaps(other_box), (words, other_words)


def test_numbers_have_a_real_minus_and_a_zero_has_no_sign():
    values = [-0.004, 0, -1.5, 2, -np.inf]
    assert listed(values, "+.2f") == "[0.00, 0.00, −1.50, +2.00, −inf]"


def test_widget_switches_to_a_passed_function_and_displays_its_errors():
    live, trouble = explore.three_scores(), []

    def mine(z):
        if trouble:
            raise ValueError("<boom>")
        return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)

    assert "Running on the course's" in live.readout.value
    check("to_probabilities", mine)
    live.controls["normal"].value = 0
    assert "Running on your" in live.readout.value
    trouble.append(True)
    live.controls["normal"].value = 1
    assert "could not be updated" in live.readout.value and "&lt;boom&gt;" in live.readout.value


def test_widget_carries_a_picture_and_a_description_for_readers_without_a_kernel():
    InteractiveShell.instance()
    try:
        with capture_output() as captured:
            explore.three_scores()._ipython_display_()
    finally:
        InteractiveShell.clear_instance()
    picture, description = (output.data for output in captured.outputs)
    assert set(picture) == {"image/png", "text/plain", "application/vnd.jupyter.widget-view+json"}
    assert "0.665, 0.245 and 0.090" in description["text/html"]
