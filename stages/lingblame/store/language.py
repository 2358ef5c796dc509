"""A `Language` in a folder, as it passes from `index` to `tabulate`."""

import json
from pathlib import Path

import pandas as pd

from lingblame.features.language import Language
from lingblame.store.parquet import read_table, write_tables

_SIZES = ["tags", "lemmas", "feature_sets"]


def write_language(folder: Path, language: Language) -> None:
    about = dict(vars(language))
    counts, ambiguity = about.pop("counts"), about.pop("ambiguity")
    sizes = pd.DataFrame(list(ambiguity.values()), columns=_SIZES)
    sizes.insert(0, "form", list(ambiguity))
    frequencies = pd.DataFrame({"form": list(counts), "count": list(counts.values())})
    paradigms = about.pop("paradigms")
    forms = pd.DataFrame() if paradigms is None else paradigms
    write_tables(folder, {"counts": frequencies, "ambiguity": sizes, "paradigms": forms})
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
        paradigms=read_table(folder, "paradigms").reindex(columns=["lemma", "pos", "form", "count"]),
        **json.loads((folder / "about.json").read_bytes()),
    )
