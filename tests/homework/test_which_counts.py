"""Which of a student's files counts."""

import json
import os

import pytest

from tests.homework.notebooks import RIGHT, with_answer
from tests.support import Lesson, worth, write, zipped

TWO, THREE = Lesson("02").data(), Lesson("03").data()
BLANK, BLANK_THREE = Lesson("02", "notebooks").data(), Lesson("03", "notebooks").data()
WORSE = with_answer("def softmax(z): return z").data()
DOODLED = Lesson("02", "notebooks").insert(2, "help(check)").data()
PASTED = json.dumps({"cells": Lesson("02").code + Lesson("03").code}).encode()
WITH_HELPER = Lesson("03").insert(2, RIGHT).data()
NEEDS_FILES = with_answer(
    RIGHT.replace("sum(1)", "sum(len(glob('*.cfg')) * n)"),
    above="from glob import glob\nfrom t import n",
).data()
HARDLY = Lesson("02", "notebooks").answer("softmax", "def softmax(z): return z").data()
REWORDED = BLANK.replace(b" the ", b" a ")  # as another edition might be
BACKUP = "02_stable_shifting.ipynb.2027-01-02.bak"
BOTH = {"2.ipynb": TWO, "3.ipynb": THREE}
ALL, LESS = worth("02", "03"), worth("02", "03") - worth("softmax")


def scratch(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]}).encode()


def nested(depth):
    return zipped({"z.zip": nested(depth - 1)}) if depth else zipped({"a.ipynb": TWO})


CLASS = {  # name -> files, score, words in the note
    "both": (BOTH, ALL, "holds the line ### BEGIN SOLUTION"),
    "zipped": ({"work.zip": zipped({f"my-work/{n}": data for n, data in BOTH.items()})}, ALL, ""),
    "missing": ({"2.ipynb": TWO}, worth("02"), "lesson 03 is missing"),
    "wrong lesson": ({"2.ipynb": TWO, "4.ipynb": Lesson("04").data()}, worth("02"), "lesson 04"),
    "untouched": ({"2.ipynb": BLANK, "3.ipynb": BLANK_THREE}, 0, "02, 03 was handed in untouched"),
    "better copy": (BOTH | {"2.ipynb": WORSE, "2 (1).ipynb": TWO}, ALL, "2 (1).ipynb counts"),
    "doodled copy": (BOTH | {"2 (1).ipynb": DOODLED}, ALL, "/2.ipynb counts"),
    "backups": (BOTH | {"2.ipynb": WORSE, ".old/2.ipynb": TWO, "2.ipynb.1.bak": TWO}, LESS, ""),
    "reset": ({"2.ipynb": BLANK, "3.ipynb": THREE, BACKUP: TWO}, worth("03"), BACKUP),
    "reworded": (
        {"2.ipynb": REWORDED, "3.ipynb": THREE},
        worth("03"),
        "02 was handed in untouched",
    ),
    "with a printout": (BOTH | {"2.pdf": b"%PDF"}, ALL, ""),
    "scratch": (BOTH | {"z.ipynb": scratch("def softmax(z): return z")}, ALL, "/2.ipynb counts"),
    "foreign": (BOTH | {"z.ipynb": scratch("train = 1\ndef forward(x): pass")}, ALL, ""),
    "pasted": ({"2.ipynb": BLANK, "3.ipynb": BLANK_THREE, "all.ipynb": PASTED}, ALL, "all.ipynb"),
    "pasted helper": ({"2.ipynb": TWO, "3.ipynb": WITH_HELPER}, ALL, "/2.ipynb counts"),
    "better as a helper": ({"2.ipynb": HARDLY, "3.ipynb": WITH_HELPER}, worth("03"), ""),
    "only a pasted helper": ({"3.ipynb": WITH_HELPER}, worth("03", "softmax"), "02 is missing"),
    "Colab's name": (BOTH | {"Copy_of_2.ipynb": TWO}, ALL, ""),
    "data file": (BOTH | {"2.ipynb": NEEDS_FILES, "t.py": b"n = 1", "axis.cfg": b"1"}, ALL, ""),
    "forgotten module": (BOTH | {"2.ipynb": NEEDS_FILES, "axis.cfg": b"1"}, ALL, ""),
    "helper and a printout": ({"2.pdf": b"%PDF", "3.ipynb": WITH_HELPER}, None, "2.pdf is a PDF"),
    "worse copy": (BOTH | {"2 (1).ipynb": WORSE}, None, "is not the last"),
    "undated copy": (BOTH | {"2 final.ipynb": WORSE}, None, "may not be the last"),
    "section": ({"ann/2.ipynb": TWO, "bo/2.ipynb": TWO}, None, "several students"),
    "in the cloud": ({"2.ipynb": TWO, ".3.ipynb.icloud": b""}, None, "icloud is not a notebook"),
    "script instead": ({"2.ipynb": TWO, "3.py": b"pass"}, None, "3.py is not a notebook"),
    "blank and a printout": (BOTH | {"2.ipynb": BLANK, "2.pdf": b"%PDF"}, None, "2.pdf is a PDF"),
    "broken instead": ({"2.ipynb": TWO, "3.ipynb": THREE[:99]}, None, "3.ipynb is not valid"),
    "broken copy": (BOTH | {"2.ipynb": WORSE, "2 (1).ipynb": b"{"}, None, "is not valid JSON"),
    "bad zip": ({"work.zip": b"junk"}, None, "not a readable zip"),
    "deep zip": ({"work.zip": nested(6)}, None, "limit"),
    "nothing": ({".DS_Store": b""}, None, "no notebook"),
    "repaired": ({"2.ipynb": WORSE, "3.ipynb": THREE[:99]}, LESS, "includes the files in repaired"),
    "half repaired": ({"2.ipynb": b"{"}, None, "2.ipynb is not valid"),
    "settled": (BOTH | {"2 (1).ipynb": WORSE}, ALL, "settled/2.ipynb counts"),
    "worse when late": (BOTH, None, "is not the last"),
    "last, when late": (BOTH, LESS, "when late/2.ipynb counts"),
    "last copy": (BOTH | {"2 (1).ipynb": WORSE, "2 (2).ipynb": BLANK}, LESS, "(1).ipynb counts"),
}
LATE = {
    "forgotten module/t.py": b"n = 1",
    "repaired/3.ipynb": THREE,
    "half repaired/3.ipynb": THREE,
    "settled/2.ipynb": TWO,
    "worse when late/2.ipynb": WORSE,
    "last, when late/2.ipynb": WORSE,
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory, grade):
    folder = tmp_path_factory.mktemp("class")
    for student, (content, _, _) in CLASS.items():
        for name, data in content.items():
            write(folder / "in" / student / name, data)
    os.utime(write(folder / "in" / "by date" / "2 (1).ipynb", WORSE), (1e9, 1e9))
    write(folder / "in" / "by date" / "2.ipynb", TWO)
    if os.name == "posix":
        (folder / "in" / "link.ipynb").symlink_to(Lesson("02").path)
    attempts = {
        "5-9 - Jo - Nov 3, 2025 1000 PM/2.ipynb": b"{",
        "5-9 - Jo - Nov 26, 2025 112 PM/2.ipynb": WORSE,
        "5-9 - Jo - 26 November 2025 933 PM/2.ipynb": TWO,
        "5-9 - Jo - 26 November 2025 933 PM/3.ipynb": THREE,
        "6-9 - Max - Aug 30, 2025 100 PM/2.ipynb": WORSE,
        "6-9 - Max - 3 août 2025 1300/2.ipynb": TWO,
    }
    blackboard = {
        "HW_kim_attempt_2026-03-05-10-00-00.txt": b"receipt",
        "HW_kim_attempt_2026-03-05-10-00-00_2.ipynb": TWO,
        "HW_lee_attempt_2026-03-05-09-00-00_2.ipynb": WORSE,
        "HW_lee_attempt_2026-03-05-09-00-00_3.ipynb": THREE,
        "HW_lee_attempt_2026-03-05-10-00-00_2.pdf": b"%PDF",
    }
    later = enumerate([LATE, attempts, blackboard])
    zips = [write(folder / f"{number}.zip", zipped(members)) for number, members in later]
    options = "--lessons", "02,03", "--last", "last, when late", "Last Copy"
    return grade([folder / "in", *zips], folder / "out", *options)[1]


@pytest.mark.parametrize("student", CLASS)
def test_which_files_count(rows, student):
    _, score, words = CLASS[student]
    assert rows[student]["score"] == ("" if score is None else str(score)), rows[student]
    assert words in rows[student]["note"]


def test_times_put_attempts_in_order(rows):
    scores = [rows[name]["score"] for name in ("Jo (5)", "kim", "by date", "Max (6)", "lee")]
    assert scores == [str(ALL), str(worth("02")), str(worth("02")), "", ""]
    assert "933 PM/2.ipynb counts" in rows["Jo (5)"]["note"]
    assert rows["Jo (5)"]["handed_in"] == "2025-11-26 21:33:00"


@pytest.mark.skipif(os.name != "posix", reason="makes a link")
def test_links_are_not_followed(rows):
    assert rows["link"]["score"] == "" and "link" in rows["link"]["note"]
