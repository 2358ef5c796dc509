"""The word's part of speech and its FEATS, as gold or a tagger gives them."""

from collections.abc import Mapping

from lingblame.core.corpus import split_feats, universal_feats
from lingblame.core.family import TypeFamily, WordType
from lingblame.features.vocabulary import Vocabulary

POS = "U:POS"

# Inflection and word classes that UD documents beyond the features of CoNLL 2018's scorer.
_FURTHER_MORPHOLOGY = frozenset(
    {
        *("AdjType", "AdpType", "AdvType", "Agglutination", "Clitic", "Clusivity", "ConjType", "Connegative"),
        *("Deixis", "DeixisRef", "Derivation", "Echo", "Focus", "Form", "HebBinyan", "HebExistential"),
        *("InfForm", "InflClass", "Mutation", "NameType", "NounClass", "NounType", "PartForm", "PartType"),
        *("Position", "Prefix", "PrepCase", "PrepForm", "Red", "Strength", "Subcat", "Valency", "Variant"),
        "VerbType",
    }
)
_MIN_UD_SHARE = 0.75


def annotators_flags(counts: Mapping[str, int]) -> frozenset[str]:
    """Of features with their numbers of words, the FEATS that UD does not know as morphology.

    These are notes such as `HebSource=ConvUncertainHead` or `Typo=Yes`. Layers, as in `Number[psor]`, count
    as their feature. Where much of FEATS is not UD's, it follows another scheme, and none is a flag.
    """
    feats = {
        name: size
        for name, size in counts.items()
        if name.startswith("U:") and not name.startswith(f"{POS}=")
    }
    flags = frozenset(
        name for name in feats if not _is_morphology(name[2:].partition("=")[0].partition("[")[0])
    )
    is_ud = sum(feats[name] for name in flags) <= (1 - _MIN_UD_SHARE) * sum(feats.values())
    return flags if is_ud else frozenset()


def _is_morphology(category: str) -> bool:
    return category in _FURTHER_MORPHOLOGY or universal_feats(category) != "_"


def _pos(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return [] if word.upos == "_" else [f"{POS}={word.upos}"]


def _feats(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return [f"U:{pair}" for pair in split_feats(word.feats)]


PART_OF_SPEECH = TypeFamily("pos", "other", (POS,), _pos)
FEATS = TypeFamily("feats", "morphology", ("U:",), _feats)
