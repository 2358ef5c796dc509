"""How many parts of speech, lemmas and analyses a lexicon knows for a form."""

from lingblame.core.family import TypeFamily, WordType
from lingblame.features.vocabulary import Vocabulary

_WORDING = {
    "AMBIG_POS=NO": "one possible POS",
    "AMBIG_POS=YES": "2 to 4 possible POS",
    "AMBIG_POS=HIGH": "5 or more possible POS",
    "AMBIG_LEX=NO": "one possible lemma",
    "AMBIG_LEX=YES": "several possible lemmas",
    "SYNCRETIC=NO": "one possible analysis",
    "SYNCRETIC=YES": "2 to 4 possible analyses",
    "SYNCRETIC=HIGH": "5 or more possible analyses",
}


def _extract(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return vocabulary.lexical_features(word.form)


FAMILY = TypeFamily("ambiguity", "morphology", ("AMBIG_POS", "AMBIG_LEX", "SYNCRETIC"), _extract, _WORDING)
