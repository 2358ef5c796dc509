"""Files of Universal Dependencies releases, pinned by commit and checksum."""

import csv
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files

ADDRESS = "https://raw.githubusercontent.com/UniversalDependencies/{current_repository}/{commit}/{file}"
MIRROR_PATH = "ud/{release}/{repository}/{file}"
RENAMED = {
    "UD_Czech-PDT": "UD_Czech-PDTC",
    "UD_French-Spoken": "UD_French-Rhapsodie",
    "UD_Old_French-SRCMF": "UD_Old_French-PROFITEROLE",
}
"""Today's names of the repositories that had another at their release."""

Pin = dict[str, str]
"""`release`, `repository`, `current_repository`, `commit`, `file`, `checksum` and its `kind`."""


def matching_pins(name: str) -> list[Pin]:
    """The files of `r2.2/tr_imst/test`, or of `r2.2/tr_*/train,dev`. A split may come in several files."""
    release, _, rest = name.partition("/")
    treebank, _, splits = rest.partition("/")
    patterns = [f"{treebank}-ud-{split}*" for split in splits.split(",") if split]
    return [
        pin
        for pin in _pins()
        if pin["release"] == release and any(fnmatchcase(pin["file"], pattern) for pattern in patterns)
    ]


def name_of(pin: Pin) -> str:
    """The name that matches this file alone."""
    treebank, _, split = pin["file"].removesuffix(".conllu").partition("-ud-")
    return f"{pin['release']}/{treebank}/{split}"


@cache
def _pins() -> list[Pin]:
    table = files(__package__).joinpath("ud_pins.tsv").read_text(encoding="utf-8")
    pins = csv.DictReader(table.splitlines(), delimiter="\t")
    return [pin | {"current_repository": RENAMED.get(pin["repository"], pin["repository"])} for pin in pins]
