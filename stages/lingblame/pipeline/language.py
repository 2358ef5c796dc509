"""What `index` knows of a language, as it passes to `tabulate`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from lingblame.features.vocabulary import Ambiguity
from lingblame.store.tables import read_table, write_tables

TAGGER_FILE = "model.udpipe"
_SIZES = ["tags", "lemmas", "feature_sets"]


@dataclass(frozen=True)
class Language:
    """Each `*_source` is None where params.yaml gives nothing, and a corpus falls back on its own files."""

    counts: Mapping[str, int] = field(default_factory=dict)
    frequency_source: str | None = None
    ambiguity: Ambiguity = field(default_factory=dict)
    lexical_source: str | None = None
    mfe: float | None = None
    mfe_source: str | None = None
    tagger: str | None = None
    sources: list[dict[str, str | None]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def write_language(folder: Path, language: Language) -> None:
    about = dict(vars(language))
    counts, ambiguity = about.pop("counts"), about.pop("ambiguity")
    sizes = pd.DataFrame(list(ambiguity.values()), columns=_SIZES)
    sizes.insert(0, "form", list(ambiguity))
    frequencies = pd.DataFrame({"form": list(counts), "count": list(counts.values())})
    write_tables(folder, {"counts": frequencies, "ambiguity": sizes})
    (folder / "about.json").write_bytes(json.dumps(about, indent=1).encode())


def read_language(folder: Path) -> Language:
    if not folder.exists():
        return Language()
    counts = read_table(folder, "counts").reindex(columns=["form", "count"])
    ambiguity = read_table(folder, "ambiguity").reindex(columns=["form", *_SIZES])
    sizes = zip(*(ambiguity[column].tolist() for column in _SIZES), strict=True)
    return Language(
        counts=dict(zip(counts["form"].tolist(), counts["count"].tolist(), strict=True)),
        ambiguity=dict(zip(ambiguity["form"].tolist(), sizes, strict=True)),
        **json.loads((folder / "about.json").read_bytes()),
    )
