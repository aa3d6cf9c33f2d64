import os

import pytest

from helpers.course import Refusal
from helpers.homework import files
from helpers.homework.files import list_files
from helpers.homework.layouts import students
from tests.support import Lesson, write, zipped

TWO, THREE = Lesson("02").data(), Lesson("03").data()
BLANK = Lesson("02", "notebooks").data()
SCRATCH = b'{"cells": [{"cell_type": "code", "source": "def softmax(z): return z"}]}'
WORSE = Lesson("02").answer("softmax", "def softmax(z): return z").data()


def names(path):
    return [student.name for student in students(list_files(path))]


LAYOUTS = [
    (
        ["doejane_11_501_a.ipynb", "doejane_LATE_12_502_a.ipynb", "doejane_11_503_b.ipynb"],
        ["doejane (11)", "doejane (12)"],
    ),
    (["anon_x7Qp_5_a.ipynb", "LATE_anon_42_6_a.ipynb"], ["anon (42)", "anon (x7Qp)"]),
    (
        ["Núñez, Ana_7_assignsubmission_file_/a.ipynb", "Li_8_assignsubmission_file_a.ipynb"],
        ["Li (8)", "Núñez, Ana (7)"],
    ),
    (["1048-170 - Jo Day-Lee - Nov 26, 2025 933 PM/a.ipynb", "index.html"], ["Jo Day-Lee (1048)"]),
    (["HW_1_j_doe_attempt_2026-03-05-18-12-00_a.ipynb", "HW_1_roe_attempt_2026-03-05-18-12-00.txt"], ["j_doe", "roe"]),
    (["ann/a.ipynb", "bo/deep/a.ipynb", "__MACOSX/ann/._a.ipynb", ".DS_Store"], ["ann", "bo"]),
    (["ann.lee.ipynb", "bo.IPYNB"], ["ann.lee", "bo"]),
]


@pytest.mark.parametrize("members, expected", LAYOUTS)
@pytest.mark.parametrize("packing", ["folder", "zip", "zipped folder", "zip in zip"])
def test_layouts(tmp_path, members, expected, packing):
    content = dict.fromkeys(members, TWO)
    if packing == "folder":
        for name in members:
            write(tmp_path / name, TWO)
        assert names(tmp_path) == expected
        return
    if packing != "zip":
        content = (
            {"inner.zip": zipped(content)} if packing == "zip in zip" else {f"all/{name}": TWO for name in members}
        )
    assert names(write(tmp_path / "download.zip", zipped(content))) == expected


def test_downloads_side_by_side_or_beside_a_note_are_not_students(tmp_path):
    write(tmp_path / "a/one.zip", zipped({"al_1_5_a.ipynb": TWO, "bo_2_6_a.ipynb": TWO}))
    write(tmp_path / "a/two.zip", zipped({"cy_3_7_a.ipynb": TWO, "_4_8_a.ipynb": TWO}))
    write(tmp_path / "a/dee/hw_2_1_final.ipynb", TWO)
    assert names(tmp_path / "a") == ["(4)", "al (1)", "bo (2)", "cy (3)", "dee"]
    for name in ("class/al/a.ipynb", "class/bo/a.ipynb", "README.txt"):
        write(tmp_path / "b" / name, TWO)
    assert names(tmp_path / "b") == ["al", "bo", "README"]


def test_one_notebook_or_one_students_folder(tmp_path):
    assert names(write(tmp_path / "ann" / "two.ipynb", TWO)) == ["two"]
    write(tmp_path / "ann" / "three.ipynb", THREE)
    assert names(tmp_path) == ["ann"]


def test_bad_or_oversized_downloads_are_refused(tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="not a readable zip"):
        list_files(write(tmp_path / "bad.zip", b"junk"))
    with pytest.raises(Refusal, match="does not exist"):
        list_files(tmp_path / "absent")
    monkeypatch.setattr(files, "MAX_ENTRIES", 2)
    with pytest.raises(Refusal, match="limit"):
        list_files(write(tmp_path / "many.zip", zipped(dict.fromkeys("abc", b""))))
    monkeypatch.setattr(files, "MAX_FILE", 100)
    with pytest.raises(files.Ungradable, match="limit"):
        list_files(write(tmp_path / "big.zip", zipped({"a.ipynb": TWO})))[0].read()


def nested(depth):
    return zipped({"z.zip": nested(depth - 1)}) if depth else zipped({"a.ipynb": TWO})


BOTH = {"2.ipynb": TWO, "3.ipynb": THREE}
CLASS = {  # name -> files, score, words in the note
    "both": (BOTH, "18", ""),
    "zipped": ({"work.zip": zipped({"my-work/" + name: data for name, data in BOTH.items()})}, "18", ""),
    "missing": ({"2.ipynb": TWO}, "8", "lesson 03 is missing"),
    "second download": (BOTH | {"2 (1).ipynb": WORSE}, "14", "2 attempts"),
    "untouched copy": (BOTH | {"2 (1).ipynb": BLANK, ".ipynb_checkpoints/2.ipynb": WORSE}, "18", "2 attempts"),
    "with a printout": (BOTH | {"2.pdf": b"%PDF"}, "18", ""),
    "scratch notebook": (BOTH | {"z (1).ipynb": SCRATCH}, "18", "2 attempts"),
    "doodled copy": (
        BOTH | {"2 (1).ipynb": Lesson("02", "notebooks").insert(2, "print(1)").data()},
        "18",
        "2 attempts",
    ),
    "whole work folder": (BOTH | {"0.ipynb": Lesson("00", "notebooks").data()}, "18", ""),
    "section": ({"ann/2.ipynb": TWO, "bo/2.ipynb": TWO}, "", "several students"),
    "left in the cloud": ({"2.ipynb": TWO, ".3.ipynb.icloud": b""}, "", "icloud is not a notebook"),
    "script instead": ({"2.ipynb": TWO, "3.py": b"pass"}, "", "3.py is not a notebook"),
    "blank and a printout": ({"2.ipynb": BLANK, "3.ipynb": THREE, "2.pdf": b"%PDF"}, "", "2.pdf is a PDF"),
    "ambiguous": (BOTH | {"other.ipynb": WORSE}, "", "which of several attempts"),
    "printout instead": ({"2.ipynb": TWO, "3.pdf": b"%PDF"}, "", "3.pdf is a PDF"),
    "broken instead": ({"2.ipynb": TWO, "3.ipynb": THREE[:99]}, "", "3.ipynb is not valid JSON"),
    "bad zip": ({"work.zip": b"junk"}, "", "not a readable zip"),
    "deep zip": ({"work.zip": nested(6)}, "", "limit"),
    "nothing": ({".DS_Store": b""}, "", "no notebook"),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory, grade):
    folder = tmp_path_factory.mktemp("class")
    for student, (content, _, _) in CLASS.items():
        for name, data in content.items():
            write(folder / "in" / student / name, data)
    for when, data in [("Nov 26, 2025 112 PM", TWO), ("26 November 2025 933 PM", WORSE), ("Nov 3, 2025 1000 PM", b"{")]:
        write(folder / "in" / f"5-9 - Jo - {when}" / "2.ipynb", data)
        write(folder / "in" / f"5-9 - Jo - {when}" / "3.ipynb", THREE)
    for when, data in [("09-00-00", WORSE), ("10-00-00", TWO)]:
        write(folder / "in" / f"HW_kim_attempt_2026-03-05-{when}_2.ipynb", data)
    write(folder / "in" / "HW_lee_attempt_2026-03-05-09-00-00.txt", b"receipt")
    write(folder / "in" / "HW_lee_attempt_2026-03-05-09-00-00_2.ipynb", TWO)
    write(folder / "in" / "HW_lee_attempt_2026-03-05-10-00-00_2.pdf", b"%PDF")
    write(folder / "in" / "HW_kim_attempt_2026-03-05-10-00-00.txt", b"receipt")
    for name, data in [
        ("al_3_5_hw.ipynb", TWO),
        ("al_3_6_hw-1.ipynb", WORSE),
        ("cs_9_1_ann.ipynb", TWO),
        ("cs_9_2_bo.ipynb", WORSE),
    ]:
        write(folder / "in" / name, data)
    for when, data in [("Aug 30, 2025 100 PM", WORSE), ("3 août 2025 1300", TWO)]:
        write(folder / "in" / f"6-9 - Max - {when}" / "2.ipynb", data)
    os.utime(write(folder / "in" / "by date" / "z.ipynb", WORSE), (1e9, 1e9))
    write(folder / "in" / "by date" / "a.ipynb", TWO)
    (folder / "in" / "link.ipynb").symlink_to(Lesson("02").path)
    return grade(folder / "in", folder / "out")[1]


@pytest.mark.parametrize("student", CLASS)
def test_which_files_count(rows, student):
    _, score, words = CLASS[student]
    assert (rows[student]["score"], rows[student]["max_score"]) == (score, "18") and words in rows[student]["note"]


def test_the_latest_attempt_counts_and_links_are_not_followed(rows):
    assert [rows[name]["score"] for name in ("Jo (5)", "kim", "by date", "link")] == ["14", "8", "8", ""]
    assert [rows[name]["score"] for name in ("al (3)", "cs (9)", "lee", "Max (6)")] == ["4", "", "", ""]
    assert "933 PM" in rows["Jo (5)"]["note"]
