"""List the files in a download, through folders and zips, without unpacking anything."""

import calendar
import io
import os
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ...course import Refusal
from .. import Review, unreadable

MB = 2**20
MAX_FILE = 200 * MB  # a notebook, or a zip inside the download
MAX_NESTED = 1000 * MB  # all the zips inside one such zip
MAX_ENTRIES = 100_000
MAX_DEPTH = 4
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "helpers", "Thumbs.db", "desktop.ini"}
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # flags of a zip's member


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]  # its path within the download, where a zip counts as a folder
    source: Path  # the file on disk
    members: tuple[int, ...] = ()  # its position in that zip, then in the zip there, and so on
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
            raise unreadable(self.problem)
        if self.size > MAX_FILE:
            raise unreadable(f"is larger than the limit of {MAX_FILE // MB} MB")
        try:
            return self._unzip() if self.members else self.source.read_bytes()
        except Review:
            raise
        except Exception as error:  # zipfile and zlib raise many kinds
            raise unreadable(f"cannot be read ({error})") from error

    def _unzip(self) -> bytes:
        archive = _archive(self.source, self.members[:-1])
        member = archive.infolist()[self.members[-1]]
        if member.flag_bits & ENCRYPTED:
            raise unreadable("is protected by a password")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise unreadable("uses an unusual compression; save it as an ordinary zip")
        with archive.open(member) as stream:
            return stream.read(MAX_FILE)  # bounded, whatever size the zip claims


@lru_cache(maxsize=MAX_DEPTH)
def _archive(source: Path, members: tuple[int, ...]) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(Entry((), source, members).read()) if members else source)


def list_files(download: Path) -> list[Entry]:
    """`download` is a folder, a zip or one notebook."""
    _archive.cache_clear()
    if not download.exists():
        raise Refusal(f"{download} does not exist.")
    path = download.resolve()
    try:
        if path.is_dir():
            entries = _bounded(_in_folder(path, ()))
        elif path.suffix.lower() == ".zip":
            entries = _bounded(_in_zip(Entry((), path)))
        else:
            entries = [Entry((download.name,), path, size=path.stat().st_size)]
    except Review as cause:
        raise Refusal(f"{download} {cause.text}.") from cause
    return [inner for entry in entries for inner in _opened(entry)]


def _bounded(entries: Iterator[Entry]) -> list[Entry]:
    found = list(islice(entries, MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES:
        raise unreadable(f"holds more than the limit of {MAX_ENTRIES:,} files")
    return found


def _is_clutter(name: str) -> bool:
    is_hidden = name.startswith(".") and not name.endswith(".icloud")  # that stands in for a file
    return is_hidden or name in CLUTTER


def _in_folder(folder: Path, parts: tuple[str, ...]) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        is_results = all(os.path.exists(path / name) for name in ("seed.txt", "grades.csv"))
        if is_results or _is_clutter(path.name):
            continue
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
        members = _archive(entry.source, entry.members).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError) as error:
        raise unreadable(f"is not a readable zip ({error})") from error
    for position, member in enumerate(members):
        name = member.filename
        if not member.flag_bits & UTF8_NAME:  # macOS and Linux write UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if not parts or any(map(_is_clutter, parts)):
            continue
        has_date = 1 <= member.date_time[1] <= 12
        saved = calendar.timegm(member.date_time) if has_date else 0
        path, place = (*entry.parts, *parts), (*entry.members, position)
        is_folder = name.endswith("/")
        yield Entry(path, entry.source, place, member.file_size, saved, is_folder=is_folder)


def _opened(entry: Entry) -> list[Entry]:
    """The entry and, for a zip, all that is in it. A bad zip is only one student's problem."""
    try:
        return _bounded(_through_zips(entry))
    except Review as cause:
        return [replace(entry, problem=cause.text)]


def _through_zips(entry: Entry) -> Iterator[Entry]:
    waiting, unpacked = [entry], 0
    while waiting:
        item = waiting.pop()
        if item.has_suffix(".zip") and not item.problem:
            unpacked += item.size
            if len(item.members) >= MAX_DEPTH or unpacked > MAX_NESTED or item.size > MAX_FILE:
                raise unreadable("is past the limit on the size and nesting of zips")
            waiting += reversed(_bounded(_in_zip(item)))
            item = replace(item, is_folder=True)
        yield item
