"""Which of a student's notebooks counts for a lesson."""

import re

from ..exercises import Lesson
from . import Ungradable
from .layouts import Upload
from .plan import is_worked
from .reading import Notebook

Found = list[tuple[Upload, Notebook]]
MOMENTS = 30  # seconds; unpacking or zipping stamps files this close together, which says nothing about their order


def candidates(found: Found, lesson: Lesson) -> Found:
    """The notebooks that are this lesson or, failing those, that hold some of its answers."""
    return [item for item in found if item[1].lessons[0] is lesson] or [
        item for item in found if lesson in item[1].lessons
    ]


def contenders(among: Found, lesson: Lesson, may_be_a_class: bool) -> tuple[Found, Found]:
    """The latest notebook, or several if nothing orders them; and others that are not surely older versions of it.

    An untouched copy never displaces a worked one, nor a scratch notebook the lesson itself.
    """
    kinds = [(is_worked(notebook.cells, lesson), notebook.is_whole) for _, notebook in among]
    among = [item for item, kind in zip(among, kinds, strict=True) if kind == max(kinds)]
    attempt = max(upload.attempt for upload, _ in among)
    among = [item for item in among if item[0].attempt == attempt]

    names = {upload.base_name for upload, _ in among}
    folders = {re.sub(r"\d", "", "/".join(upload.entry.parts[1:-1])) for upload, _ in among}
    if may_be_a_class and max(kinds)[0] and (len(names) > 2 or len(folders) > 1):
        listed = ", ".join(upload.path for upload, _ in among[:3])
        raise Ungradable(f"these may be the work of several students, who each need a top-level folder: {listed}")

    order = max(upload.order for upload, _ in among)
    latest = [item for item in among if item[0].order == order]
    newest = max(upload.entry.saved for upload, _ in latest)
    latest = [item for item in latest if item[0].entry.saved > newest - MOMENTS]
    latest_names = {upload.base_name for upload, _ in latest}
    distinct = list({notebook.cells: (upload, notebook) for upload, notebook in latest}.values())
    return distinct, [item for item in among if item[0].base_name not in latest_names]
