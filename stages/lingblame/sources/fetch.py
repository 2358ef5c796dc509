"""Turn sources into verified local files. An archive is unpacked once, into files named by their content."""

import gzip
import hashlib
import json
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from lingblame.formats.inputs import Input
from lingblame.formats.text import READ_FAULTS, read_bytes, write_text
from lingblame.sources.download import download
from lingblame.sources.locate import COMPRESSED, Located, is_clutter, locate, match_systems
from lingblame.sources.source import Source
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from lingblame.support.files import atomic_folder, cache_folder, hash_bytes, hash_file


@dataclass(frozen=True)
class Fetched:
    """A file to read, perhaps compressed, with the SHA-256 of its upstream bytes."""

    path: Path
    name: str
    sha256: str
    system: str = ""

    def as_input(self, role: str, system: str | None = None) -> Input:
        return Input(role, system, self.name, self.sha256, self.path)


class Fetcher:
    """`checksums` is the file that pins the first download of each URL that has no checksum."""

    def __init__(self, checksums: Path) -> None:
        self._checksums = checksums
        self._hashes: dict[Path, str] = {}

    def one(self, source: Source) -> Fetched:
        (fetched,) = self.all(source)
        return fetched

    def all(self, source: Source) -> list[Fetched]:
        """One file, or for a pattern one file for each system."""
        if found := locate(source):
            return [file for located in found for file in self._open(source, located)]
        if not source.url:
            raise LingblameError(
                f"{source.name}: has no url, and LINGBLAME_MIRROR names no folder that holds it"
            )
        located = Located(download(source.url), source.url, is_archive=source.member is not None)
        pinned = read_checksums(self._checksums)
        is_unpinned = not source.sha256 and not source.git_blob
        try:
            if is_unpinned and pinned.get(source.url, self.sha256(located)) != self.sha256(located):
                raise LingblameError(
                    f"{source.url}: has changed since its first download (SHA-256 {self.sha256(located)}); "
                    f"to accept the new file, delete its line in {self._checksums.name}"
                )
            self._verify(source, located)
            if located.is_archive:
                self._unpack(located)
        except LingblameError:
            # The next run asks the server again.
            located.path.unlink()
            raise
        if is_unpinned and source.url not in pinned:
            pinned[source.url] = self.sha256(located)
            write_checksums(self._checksums, pinned)
        return self._open(source, located)

    def sha256(self, located: Located) -> str:
        if located.path not in self._hashes:
            self._hashes[located.path] = (
                hash_bytes(_upstream(located)) if located.recompressed else hash_file(located.path)
            )
        return self._hashes[located.path]

    def _verify(self, source: Source, located: Located) -> None:
        found = []
        if source.sha256:
            found.append(("sha256", source.sha256, self.sha256(located)))
        if source.git_blob:
            data = _upstream(located)
            found.append(
                ("git_blob", source.git_blob, hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest())
            )
        for kind, expected, actual in found:
            if expected.lower() != actual:
                raise LingblameError(f"{located.name}: wrong checksum: {kind} is {actual}, not {expected}")

    def _unpack(self, located: Located) -> tuple[Path, dict[str, str]]:
        folder = cache_folder() / "archives" / self.sha256(located)
        return folder, _unpack_once(located.path, located.name, folder)

    def _open(self, source: Source, located: Located) -> list[Fetched]:
        self._verify(source, located)
        if not located.is_archive:
            return [Fetched(located.path, located.name, self.sha256(located), located.system)]
        assert source.member
        folder, members = self._unpack(located)
        if source.is_pattern:
            chosen = match_systems(source.member, members, source.exclude)
        else:
            chosen = {"": source.member} if source.member in members else {}
        if not chosen:
            examples = ", ".join(list(members)[:3])
            raise LingblameError(f"{located.name}: has no member {source.member} (its first are: {examples})")
        return [
            Fetched(folder / members[member], f"{located.name}: {member}", members[member], system)
            for system, member in chosen.items()
        ]


def read_checksums(path: Path) -> dict[str, str]:
    """The SHA-256 of each URL's first download."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as fault:
        raise LingblameError(f"{path.name}: is no JSON object: {fault}") from None


def write_checksums(path: Path, checksums: dict[str, str]) -> None:
    write_text(path, json.dumps(checksums, indent=2, sort_keys=True) + "\n")


def _upstream(located: Located) -> bytes:
    return read_bytes(located.path, located.name) if located.recompressed else located.path.read_bytes()


def _unpack_once(archive: Path, name: str, folder: Path) -> dict[str, str]:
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
