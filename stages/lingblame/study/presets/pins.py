"""Files of Universal Dependencies releases, pinned by commit and checksum."""

import csv
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files
from typing import Any

_ADDRESS = "https://raw.githubusercontent.com/UniversalDependencies/{repository}/{commit}/{file}"
_ROLES = {"train": "train", "dev": "dev", "gold": "test"}


def treebank_files(release: str, treebank: str, *splits: str) -> list[dict[str, str]]:
    """The sources of a treebank such as `tr_imst`, or of all that match `tr_*`; by default every split."""
    patterns = [f"{treebank}-ud-{split}*" for split in splits or [""]]
    return [
        {
            "url": _ADDRESS.format(**pin),
            pin["kind"]: pin["checksum"],
            "mirror": "ud/{release}/{repository}/{file}".format(**pin),
        }
        for pin in _pins()
        if pin["release"] == release and any(fnmatchcase(pin["file"], pattern) for pattern in patterns)
    ]


def treebank_entry(release: str, treebank: str, encodings: list[str]) -> dict[str, Any]:
    """A corpus for the schemes study."""
    parts = {role: treebank_files(release, treebank, split) for role, split in _ROLES.items()}
    return {
        "language": treebank.partition("_")[0],
        "scheme": "ud1" if release.startswith("r1.") else "ud2",
        **{role: sources for role, sources in parts.items() if sources},
        "encodings": encodings,
    }


@cache
def _pins() -> list[dict[str, str]]:
    table = files(__package__).joinpath("ud_pins.tsv").read_text(encoding="utf-8")
    return list(csv.DictReader(table.splitlines(), delimiter="\t"))
