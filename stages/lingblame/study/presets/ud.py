"""Both studies and their join, on small treebanks of current UD releases."""

from lingblame.papers.rehbein2017.schemes.names import ALL_ENCODINGS
from lingblame.study.presets.pins import treebank_entry
from lingblame.study.presets.preset import Preset

_TREEBANKS = {
    "r2.16": ("cy_ccg", "mt_mudt", "te_mtg"),
    "r2.17": ("sme_giella", "vi_vtb", "wo_wtb"),
    "r2.18": ("af_afribooms", "id_csui", "lt_hse", "ug_udt"),
}


def preset() -> Preset:
    corpora = {
        name: treebank_entry(release, name, list(ALL_ENCODINGS[1:]))
        for release, names in _TREEBANKS.items()
        for name in names
    }
    return Preset(
        "Ten small treebanks of UD 2.16 to 2.18, in all eight encodings, with two parsers and two seeds.\n"
        "Each treebank keeps its own licence.",
        {
            "format": 1,
            "seed": 1,
            "parsers": {"transition": {"seeds": 2}, "graph": {"seeds": 2}},
            "corpora": dict(sorted(corpora.items())),
        },
    )
