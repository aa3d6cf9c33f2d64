"""From one week's hand-out to the next: the student runs `start` in the new folder.

Their work is copied across, so that deleting either folder loses nothing that was there. The old
folder then points to the new one, so that the work does not fork. A spare of each notebook is
kept outside both, for the student who deletes the old folder first, or lets the new one replace it.
"""

import argparse
import os
import shutil
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from .. import copies
from ..course import Refusal
from .folder import DEFAULT, STATE, SUCCESSOR, is_course, named_in, other_course, successor

# From a hand-out, where another is when both were unzipped in the same place.
NEIGHBOURS = [f"../*/{DEFAULT}", f"../../student*/softmax-course/{DEFAULT}"]


def hand_over() -> Callable[[argparse.Namespace], int] | None:
    """If another hand-out is installed than the one that we are in, load this one's `start`."""
    course = other_course()
    if course is None:
        return None
    for name in [name for name in sys.modules if name.partition(".")[0] == "helpers"]:
        del sys.modules[name]
    sys.path.insert(0, str(course))
    inherited = filter(None, [str(course), os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join(inherited)  # for kernels and terminals
    import_module("helpers.course").Refusal = Refusal  # type: ignore[attr-defined]  # cli catches it
    return import_module("helpers.student.start").main


def carry_over(folder: Path) -> list[str]:
    """Fill a new hand-out's work folder from the last one. Returns what there is to say."""
    if os.path.lexists(folder) or not _is_handout(folder.parent):
        return []
    earlier = _earlier_work(folder.parent)
    if earlier is None:
        if not _spares().is_dir():
            return []
        _copy(_spares(), folder)
        return [f"Your last work folder is gone. Its notebooks were restored from {_spares()}."]
    _require_closed(earlier)
    _copy(earlier, folder)
    (earlier / STATE).mkdir(exist_ok=True)
    (earlier / SUCCESSOR).write_text(str(folder.resolve()), "utf-8")
    return [f"Copied your work from {earlier}. From now on, start from this folder."]


def _copy(earlier: Path, folder: Path) -> None:
    """All or nothing."""
    draft = folder.with_name(f".{folder.name}.tmp")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(earlier, draft, symlinks=True)
    (draft / SUCCESSOR).unlink(missing_ok=True)
    draft.rename(folder)


def remember(folder: Path) -> None:
    """Note the work folder for the next hand-out, wherever that is unzipped."""
    folder = folder.resolve()
    if folder.name == DEFAULT and _is_handout(folder.parent) and not successor(folder):
        _note().parent.mkdir(parents=True, exist_ok=True)
        _note().write_text(str(folder), "utf-8")


def keep_spares(*paths: Path) -> None:
    """Of the notebooks in the remembered folder. A fresh copy never replaces a spare."""
    remembered = named_in(_note())
    for path in paths:
        if path.suffix != ".ipynb" or path.parent.resolve() != remembered:
            continue
        notebook = copies.load(path)
        spare = _spares() / path.name
        if notebook and (copies.is_worked(notebook) or not spare.exists()):
            spare.parent.mkdir(exist_ok=True)
            copies.save(spare, path.read_bytes())


def _spares() -> Path:
    return _note().with_name("spares")


def _note() -> Path:
    from jupyter_core.paths import jupyter_data_dir

    return Path(jupyter_data_dir(), "softmax-course", "last-work-folder")


def _is_handout(folder: Path) -> bool:
    return is_course(folder) and not (folder / "solutions").is_dir()


def _earlier_work(handout: Path) -> Path | None:
    remembered = named_in(_note())
    if remembered:
        return remembered
    near = (path.resolve() for pattern in NEIGHBOURS for path in handout.glob(pattern))
    owner = handout.stat().st_uid
    found = [path for path in near if path.stat().st_uid == owner and is_course(path.parent)]
    current = [path for path in found if not successor(path)]
    return max(current, key=_last_saved, default=None)


def _last_saved(folder: Path) -> float:
    return max(map(os.path.getmtime, folder.glob("*.ipynb")), default=0)


def _require_closed(folder: Path) -> None:
    """What is typed there after the copy would be left behind."""
    from jupyter_server.serverapp import list_running_servers

    if any(Path(server["root_dir"]) == folder for server in list_running_servers()):
        advice = "Save your notebooks there, choose File ▸ Shut Down, and start again here."
        raise Refusal(f"JupyterLab is still running in {folder}. {advice}")
