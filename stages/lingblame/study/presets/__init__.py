"""The preset studies: the quickstart, one on current UD releases, and those of the papers."""

from pathlib import Path

from lingblame.core.papers import paper_modules
from lingblame.papers.rehbein2017.schemes.names import ALL_ENCODINGS
from lingblame.study.params import read_yaml
from lingblame.study.presets.preset import Preset, treebank_entry
from lingblame.support.errors import LingblameError

_SMALL_TREEBANKS = {
    "r2.16": ("cy_ccg", "mt_mudt", "te_mtg"),
    "r2.17": ("sme_giella", "vi_vtb", "wo_wtb"),
    "r2.18": ("af_afribooms", "id_csui", "lt_hse", "ug_udt"),
}


def load_preset(name: str) -> Preset:
    of_papers = {key: make for paper in paper_modules("presets") for key, make in paper.PRESETS.items()}
    presets = {"quickstart": _quickstart, **of_papers, "ud": _ud}
    if name not in presets:
        raise LingblameError(f"unknown study {name!r}; choose from {', '.join(presets)}")
    preset: Preset = presets[name]()
    return preset


def _quickstart() -> Preset:
    """The study of the repository's own params.yaml. The file's comments describe it."""
    return Preset("", read_yaml(Path(__file__).with_name("quickstart.yaml")))


def _ud() -> Preset:
    corpora = {
        name: treebank_entry(release, name, list(ALL_ENCODINGS[1:]))
        for release, names in _SMALL_TREEBANKS.items()
        for name in names
    }
    return Preset(
        "Ten small treebanks of UD 2.16 to 2.18, in all eight encodings, with two parsers and two seeds.\n"
        "Each treebank keeps its own licence.",
        {
            "seed": 1,
            "parsers": {"transition": {"seeds": 2}, "graph": {"seeds": 2}},
            "corpora": dict(sorted(corpora.items())),
        },
    )
