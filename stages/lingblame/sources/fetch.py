"""Turn sources into verified local files."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from lingblame.formats.inputs import Input
from lingblame.formats.text import read_bytes, write_text
from lingblame.sources.archives import unpack
from lingblame.sources.download import download
from lingblame.sources.locate import Located, locate, match_systems
from lingblame.sources.source import Source
from lingblame.support.errors import LingblameError
from lingblame.support.files import cache_folder
from lingblame.support.hashes import hash_bytes, hash_file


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
        return folder, unpack(located.path, located.name, folder)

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
