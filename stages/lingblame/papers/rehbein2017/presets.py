"""The studies that `lingblame init` offers: the paper's, the same on more treebanks, and UD against SUD."""

from lingblame.study.presets.preset import Preset, treebank_entry

_UD1 = ("bg", "ca", "cs", "de", "en", "es", "et", "fa", "fr", "hr", "it", "ro", "ru_syntagrus", "tr", "zh")
_UD2 = (
    *("af_afribooms", "cu_proiel", "el_gdt", "ga_idt", "gl_treegal", "got_proiel", "hu_szeged", "la_perseus"),
    *("sl_sst", "sme_giella", "sv_lines", "ug_udt", "vi_vtb"),
)
_ALL = "cop-prep-coord"
_FRENCH = "UD_French-ParisStories/aefa038bc6e134f629aca8575436208312756b32"
_BEJA = "UD_Beja-Autogramm/378a5256d305a31b9e563f2689ecd6e6b601fa26"
_CHECKSUMS = {
    "fr_parisstories-ud-train": "59dde22a4454636f19f61472a67e51c6d81b43bc8aa5cd6677a6a9c19dfd49b7",
    "fr_parisstories-ud-dev": "ac49efe3d2e2fe7479225a09ec45ad4fe1eaafb8fb1180f274a04789006cd29b",
    "fr_parisstories-ud-test": "6080ff98e2b9fa0c437dd3833bf880809d1e476245ac31a578445f532be146df",
    "bej_autogramm-ud-test": "494bcd5d38d602bebd449fb5c8b5fc6f8712dd3f00171969638ffd9ebbe07588",
}


def paper_preset() -> Preset:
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
    study = paper_preset()
    study.description += "\nBeyond the paper: 13 small treebanks of UD 2.2, as they are and fully converted."
    study.document["corpora"]["ud22"] = {
        "members": {name: treebank_entry("r2.2", name, [_ALL]) for name in _UD2}
    }
    return study


def sud_preset() -> Preset:
    french = {
        "language": "fr",
        **{
            role: _ud(_FRENCH, f"fr_parisstories-ud-{split}")
            for role, split in {"train": "train", "dev": "dev", "gold": "test"}.items()
        },
        "own_encodings": _sud(
            "fr_parisstories",
            "SUD_French-ParisStories",
            "354796325f08d317b07005c3488e071d4d0ffc6a",
            "ParisStories_*.conllu",
        ),
    }
    beja = {
        "language": "bej",
        "treebank": _ud(_BEJA, "bej_autogramm-ud-test"),
        "own_encodings": _sud(
            "bej_autogramm",
            "mSUD_Beja-Autogramm",
            "1a74aea965c4d3177971cfc98a90e69a7036b55b",
            "SUD_Beja-Autogramm/*.conllu",
        ),
    }
    return Preset(
        "UD against SUD on two treebanks of release 2.17 (CC BY-SA 4.0): two parsers, three seeds.\n"
        "Beja is published as one file, so every tenth sentence is held out.\n"
        "With a converter from SUD to UD, add `back: COMMAND {input} {output}` beside `files`.",
        {
            "seed": 1,
            "parsers": {"transition": {"seeds": 3}, "graph": {"seeds": 3}},
            "corpora": {"fr_parisstories": french, "bej_autogramm": beja},
        },
    )


def _ud(revision: str, name: str) -> dict[str, str]:
    return {
        "url": f"https://raw.githubusercontent.com/UniversalDependencies/{revision}/{name}.conllu",
        "sha256": _CHECKSUMS[name],
        "mirror": f"sud/{name}.conllu",
    }


def _sud(treebank: str, repository: str, commit: str, members: str) -> dict[str, object]:
    """SUD is published as a file for each document, which the mirror holds joined."""
    files = {
        "url": f"https://github.com/surfacesyntacticud/{repository}/archive/{commit}.tar.gz",
        "member": f"{repository}-{commit}/{members}",
        "mirror": f"sud/{treebank}-sud-all.conllu",
    }
    return {"sud": {"files": files}}


PRESETS = {"rehbein2017": paper_preset, "rehbein2017-extended": extended_preset, "sud": sud_preset}
