"""Rehbein et al. (2017), and the same study on more treebanks."""

from lingblame.study.presets.pins import treebank_entry
from lingblame.study.presets.preset import Preset

_UD1 = ("bg", "ca", "cs", "de", "en", "es", "et", "fa", "fr", "hr", "it", "ro", "ru_syntagrus", "tr", "zh")
_UD2 = (
    *("af_afribooms", "cu_proiel", "el_gdt", "ga_idt", "gl_treegal", "got_proiel", "hu_szeged", "la_perseus"),
    *("sl_sst", "sme_giella", "sv_lines", "ug_udt", "vi_vtb"),
)
_ALL = "cop-prep-coord"


def preset() -> Preset:
    return Preset(
        "Rehbein et al. (2017): 15 treebanks of UD 1.3, five encodings, three parsers.\n"
        "head-selection needs lingblame's `neural` extra. Each treebank keeps its own licence.",
        {
            "seed": 1,
            "parsers": {"transition": {}, "graph": {}, "head-selection": {}},
            "corpora": {name: treebank_entry("r1.3", name, ["cop", "prep", "coord", _ALL]) for name in _UD1},
        },
    )


def extended_preset() -> Preset:
    study = preset()
    study.description += "\nBeyond the paper: 13 small treebanks of UD 2.2, as they are and fully converted."
    study.document["corpora"]["ud22"] = {
        "members": {name: treebank_entry("r2.2", name, [_ALL]) for name in _UD2}
    }
    return study
