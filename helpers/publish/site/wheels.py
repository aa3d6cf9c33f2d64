"""The wheels that the browser and Colab install."""

import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib import metadata
from pathlib import Path

WHEEL = "Wheel-Version: 1.0\nGenerator: softmax-course\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def of_course(files: Mapping[str, bytes], folder: Path) -> Path:
    return _write("softmax-course", metadata.version("softmax-course"), files, folder)


def of_installed(package: str, folder: Path) -> Path:
    """A pure Python package as it is installed here, and so in step with its JavaScript."""
    distribution = metadata.distribution(package)
    inside = [path for path in distribution.files or [] if path.parts[0] == package]
    wanted = [path for path in inside if not {"tests", "__pycache__"} & set(path.parts)]
    licences = [path for path in distribution.files or [] if path.name.startswith("LICENSE")]
    files = {path.as_posix(): path.read_binary() for path in wanted + licences}
    return _write(package, distribution.version, files, folder)


def of_startup_module(name: str, source: bytes, folder: Path) -> Path:
    """A module, and a file that makes IPython import it as it starts."""
    startup = f"{name}-0.data/data/etc/ipython/startup/import_{name}.py"
    files = {f"{name}.py": source, startup: f"__import__({name!r})".encode()}
    return _write(name, "0", files, folder)


def _write(name: str, version: str, files: Mapping[str, bytes], folder: Path) -> Path:
    """The wheel asks for no other package, so installing it can change none."""
    stem = f"{name.replace('-', '_')}-{version}"
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    members = dict(files)
    members[f"{stem}.dist-info/METADATA"] = about.encode()
    members[f"{stem}.dist-info/WHEEL"] = WHEEL.encode()
    record = [f"{path},sha256={_digest(data)},{len(data)}" for path, data in members.items()]
    record.append(f"{stem}.dist-info/RECORD,,")
    members[f"{stem}.dist-info/RECORD"] = "\n".join(record).encode()

    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in members.items():
            archive.writestr(path, data)
    return wheel


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).decode().rstrip("=")
