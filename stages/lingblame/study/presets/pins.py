"""Entries of a preset for pinned files of Universal Dependencies."""

from typing import Any

from lingblame.sources.ud_pins import ADDRESS, MIRROR_PATH, matching_pins

_ROLES = {"train": "train", "dev": "dev", "gold": "test"}


def treebank_files(release: str, treebank: str, *splits: str) -> list[dict[str, str]]:
    """The sources of a treebank such as `tr_imst`, or of all that match `tr_*`; by default every split."""
    return [
        {
            "url": ADDRESS.format(**pin),
            pin["kind"]: pin["checksum"],
            "mirror": MIRROR_PATH.format(**pin),
        }
        for pin in matching_pins(f"{release}/{treebank}/{','.join(splits) or '*'}")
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
