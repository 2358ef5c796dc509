"""Notes on the inputs, as a page that may be shared shows them."""

import re
from collections.abc import Iterable

from lingblame.report.reader import Reader, Row
from lingblame.support.wording import counted

_FOLDERS = re.compile(r"""(?:(?<![^\s'"=(\[,])(?:~?/|[A-Za-z]:[\\/])|file:///)(?:[^\s'"/\\]+[/\\])+""")
_PARTICULARS = re.compile(r"^.*?: (?:\S+: )*|\([^)]*\)|\d[\d.,]*")


def without_folders(text: str, reader: Reader) -> str:
    """Absolute paths lose their folders. Those of the inputs are known, and so may hold spaces."""
    if "/" not in text and "\\" not in text:
        return text
    for folder in reader.spaced_folders:
        text = text.replace(folder, "/…/")
    return _FOLDERS.sub("", text)


def folded(notes: Iterable[Row]) -> list[str]:
    """Notes that differ only in their file, their numbers and their brackets become one."""
    alike: dict[str, list[str]] = {}
    for row in notes:
        alike.setdefault(_PARTICULARS.sub("", row["note"]), []).append(row["note"])
    return [
        f"{first} ({counted(len(rest), 'more note')} like this)" if rest else first
        for first, *rest in sorted(alike.values(), key=len, reverse=True)
    ]
