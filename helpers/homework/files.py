"""List the files in a download, through folders and zips. Nothing is unpacked, so no entry can land anywhere."""

import io
import os
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from ..course import Refusal
from . import Ungradable

MB = 2**20
MAX_FILE = 200 * MB  # a notebook, or a zip inside the download
MAX_NESTED = 1000 * MB  # all the zips inside one such zip
MAX_ENTRIES = 100_000
MAX_DEPTH = 4
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "helpers", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]  # its path within the download, where a zip counts as a folder
    source: Path  # the file on disk
    members: tuple[int, ...] = ()  # its position in that zip, then in the zip at that position, and so on
    size: int = 0
    saved: float = 0
    problem: str = ""
    is_folder: bool = False

    @property
    def name(self) -> str:
        return self.parts[-1]

    def has_suffix(self, *suffixes: str) -> bool:
        return not self.is_folder and self.name.lower().endswith(suffixes)

    def read(self) -> bytes:
        if self.problem:
            raise Ungradable(self.problem)
        if self.size > MAX_FILE:
            raise Ungradable(f"is larger than the limit of {MAX_FILE // MB} MB")
        try:
            if not self.members:
                return self.source.read_bytes()
            archive = _archive(replace(self, parts=(), members=self.members[:-1], size=0, saved=0))
            member = archive.infolist()[self.members[-1]]
            if member.flag_bits & 1:
                raise Ungradable("is protected by a password")
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Ungradable("uses an unusual compression; save it as an ordinary zip")
            with archive.open(member) as stream:
                return stream.read(MAX_FILE)  # bounded, whatever size the zip claims
        except Ungradable:
            raise
        except Exception as error:  # zipfile and zlib raise many kinds
            raise Ungradable(f"cannot be read ({error})") from error


@lru_cache(maxsize=MAX_DEPTH)
def _archive(entry: Entry) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(entry.read()) if entry.members else entry.source)


def list_files(download: Path) -> list[Entry]:
    """`download` is a folder, a zip or one notebook."""
    _archive.cache_clear()
    if not download.exists():
        raise Refusal(f"{download} does not exist.")
    path = download.resolve()
    if path.is_dir():
        found = _in_folder(path, ())
    elif path.suffix.lower() == ".zip":
        found = _in_zip(Entry((), path))
    else:
        found = iter([Entry((download.name,), path, size=path.stat().st_size)])
    entries = []
    try:
        for entry in found:
            entries.append(entry)
            if len(entries) > MAX_ENTRIES:
                raise Ungradable(f"holds more than the limit of {MAX_ENTRIES:,} files")
    except Ungradable as cause:
        raise Refusal(f"{download} {cause}.") from cause
    return [inner for entry in entries for inner in _opened(entry)]


def _is_clutter(part: str) -> bool:
    return part in CLUTTER or (part.startswith(".") and not part.endswith(".icloud"))  # that stands in for a file


def _in_folder(folder: Path, parts: tuple[str, ...]) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        if _is_clutter(path.name) or os.path.exists(path / "seed.txt") and os.path.exists(path / "grades.csv"):
            continue  # the second is an earlier run's output
        here = (*parts, unicodedata.normalize("NFC", path.name))
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            yield Entry(here, path, problem="is a link or a special file, which is not followed")
        elif not os.access(path, os.R_OK):
            yield Entry(here, path, problem="cannot be read (permission denied)")
        elif path.is_dir():
            yield Entry(here, path, is_folder=True)
            yield from _in_folder(path, here)
        else:
            yield Entry(here, path, size=path.stat().st_size, saved=path.stat().st_mtime)


def _in_zip(entry: Entry) -> Iterator[Entry]:
    try:
        members = _archive(entry).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError) as error:
        raise Ungradable(f"is not a readable zip ({error})") from error
    for position, member in enumerate(members):
        name = unicodedata.normalize("NFC", member.filename).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if parts and not any(map(_is_clutter, parts)):
            year, month, day, hour, minute, second = member.date_time  # not always a valid date
            saved = datetime(year, min(max(month, 1), 12), 1).timestamp() + ((day * 24 + hour) * 60 + minute) * 60
            where = (*entry.parts, *parts), entry.source, (*entry.members, position)
            yield Entry(*where, member.file_size, saved + second - 86400, is_folder=name.endswith("/"))


def _opened(entry: Entry) -> list[Entry]:
    """The entry itself or, for a zip, all that is in it. A bad zip is one student's problem, not the whole class's."""
    found: list[Entry] = []
    waiting, unpacked = [entry], 0
    try:
        while waiting:
            item = waiting.pop()
            if item.has_suffix(".zip") and not item.problem:
                unpacked += item.size
                if len(item.members) >= MAX_DEPTH or unpacked > MAX_NESTED or item.size > MAX_FILE:
                    raise Ungradable("is past the limit on the size and nesting of zips")
                waiting += reversed(list(_in_zip(item)))
                item = replace(item, is_folder=True)
            found.append(item)
            if len(found) + len(waiting) > MAX_ENTRIES:
                raise Ungradable(f"holds more than the limit of {MAX_ENTRIES:,} files")
    except Ungradable as cause:
        return [replace(entry, problem=str(cause))]
    return found
