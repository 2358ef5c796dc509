"""Files as lines of text."""

import io
import lzma
import re
import tarfile
import unicodedata
import zlib
from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

from lingblame.support import limits
from lingblame.support.errors import LingblameError, error_at
from lingblame.support.files import atomic_write

READ_FAULTS = (OSError, EOFError, lzma.LZMAError, zlib.error)

_TAR = re.compile(r".*\.(tar(\.(gz|bz2|xz))?|tgz)", re.IGNORECASE)


@dataclass(frozen=True)
class Text:
    """The lines of a file without their ends, and what messages call the file."""

    name: str
    lines: list[str]

    @classmethod
    def of(cls, content: str, name: str = "<text>") -> "Text":
        """Split at LF and CRLF only: `str.splitlines` also splits at characters that forms may hold."""
        if "\0" in content:
            cause = "holds a NUL character, as UTF-16 does and text does not; save the file as UTF-8"
            raise error_at(name, content.count("\n", 0, content.index("\0")) + 1, cause)
        if "\n" not in (filled := content.rstrip()) and "\r" in filled:
            raise error_at(name, 1, "lines end with CR alone; save the file with LF or CRLF line ends")
        lines = content.replace("\r\n", "\n").split("\n")
        if not lines[-1]:
            lines.pop()
        if max(map(len, lines), default=0) > limits.LINE_CHARACTERS:
            number = next(n for n, line in enumerate(lines, 1) if len(line) > limits.LINE_CHARACTERS)
            raise error_at(name, number, f"longer than the limit of {limits.LINE_CHARACTERS:,} characters")
        return cls(name, lines)


def composed(text: str) -> str:
    """Canonically equivalent texts are the same in NFC."""
    return unicodedata.normalize("NFC", text)


def read_bytes(path: Path, name: str) -> bytes:
    """Read a plain, gzip, bzip2 or xz file, or a tar archive of one file."""
    data = bytearray()
    try:
        with xopen(path, "rb", threads=0) as file:
            while len(data) <= limits.FILE_BYTES and (block := file.read(1 << 22)):
                data += block
    except READ_FAULTS as fault:
        raise LingblameError(f"{name}: cannot be read: {getattr(fault, 'strerror', None) or fault}") from None
    if len(data) > limits.FILE_BYTES:
        raise LingblameError(f"{name}: larger than the limit of {limits.FILE_BYTES:,} bytes when unpacked")
    return _only_member(data, name) if _TAR.fullmatch(name) else bytes(data)


def _only_member(data: bytearray, name: str) -> bytes:
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            # macOS adds a hidden file beside each.
            members = [each for each in archive if each.isfile() and not Path(each.name).name.startswith(".")]
            if (
                len(members) == 1
                and members[0].size <= len(data)
                and (file := archive.extractfile(members[0]))
            ):
                return file.read()
    except tarfile.TarError as fault:
        raise LingblameError(f"{name}: cannot be read as a tar archive: {fault}") from None
    raise LingblameError(f"{name}: is an archive of {len(members):,} files; unpack it, and give one")


def read_text(path: Path, name: str | None = None) -> Text:
    name = name or str(path)
    try:
        return Text.of(read_bytes(path, name).decode("utf-8-sig"), name)
    except UnicodeDecodeError as fault:
        line = fault.object.count(b"\n", 0, fault.start) + 1
        cause = f"not UTF-8 (byte 0x{fault.object[fault.start]:02x}); save the file as UTF-8"
        raise error_at(name, line, cause) from None


def write_text(path: Path, content: str) -> None:
    """Write UTF-8 with LF line ends, compressed if the name ends in .gz, .bz2 or .xz."""
    with atomic_write(path) as draft, xopen(draft, "wb", threads=0) as file:
        file.write(content.encode())
