"""Unpack an archive once, into files that are named by their content."""

import gzip
import json
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from lingblame.formats.text import READ_FAULTS
from lingblame.sources.locate import COMPRESSED, is_clutter
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from lingblame.support.files import atomic_folder
from lingblame.support.hashes import hash_bytes


def unpack(archive: Path, name: str, folder: Path) -> dict[str, str]:
    """Return the SHA-256 of each member, which is also the name of its compressed copy in `folder`."""
    index = folder / "members.json"
    if not index.exists():
        with atomic_folder(folder) as draft:
            members = {}
            for member, data in _members(archive, name):
                members[member] = hash_bytes(data)
                packed = data if member.endswith(COMPRESSED) else gzip.compress(data, 1, mtime=0)
                (draft / members[member]).write_bytes(packed)
            (draft / index.name).write_text(json.dumps(members))
    return dict(json.loads(index.read_text()))


def _members(archive: Path, name: str) -> Iterator[tuple[str, bytes]]:
    total = 0

    def admit(member: str, size: int) -> str:
        nonlocal total
        total += size
        if PureWindowsPath(member).anchor or ".." in PureWindowsPath(member).parts:
            raise LingblameError(f"{name}: the member {member} leaves the archive's folder")
        for amount, limit in ((size, limits.FILE_BYTES), (total, limits.ARCHIVE_BYTES)):
            if amount > limit:
                raise LingblameError(
                    f"{name}: at {member}, unpacks to more than the limit of {limit:,} bytes"
                )
        return str(PurePosixPath(member))

    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                for entry in zipped.infolist():
                    member = admit(entry.filename, entry.file_size)
                    if not entry.is_dir() and not is_clutter(member):
                        yield member, zipped.read(entry)
        else:
            with tarfile.open(archive) as tarred:
                for header in tarred:
                    member = admit(header.name, header.size)
                    if header.isfile() and not is_clutter(member) and (file := tarred.extractfile(header)):
                        yield member, file.read()
    except (tarfile.TarError, zipfile.BadZipFile, RuntimeError, *READ_FAULTS) as fault:
        cause = str(fault).splitlines()[0].rstrip(":")
        raise LingblameError(f"{name}: is no readable zip or tar archive ({cause})") from None
