"""Fine classes of word frequency, and frequencies from the wordfreq package."""

from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from os.path import exists
from typing import Any

import numpy as np
import pycountry

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.features.language_codes import UNKNOWN, language_name
from lingblame.features.vocabulary import count_forms
from lingblame.formats.inputs import Input
from lingblame.formats.running_text import bare, letters
from lingblame.formats.text import Text, composed
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_bytes

WORDFREQ = "wordfreq"
_CREDIT = "by Robyn Speer, CC BY-SA 4.0, with the freely available SUBTLEX lists of Marc Brysbaert and others"
_LIST_OF = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil", "cmn": "zh"}
_MILLION = 1_000_000
_RELIABLE_COUNT = 5
_BINS = (0, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6)
_BAND = 0.25
_FREQUENCY = Cause(
    "frequency",
    "rare words",
    bins=_BINS,
    reference_bin=len(_BINS) - 1,
    reference="a form that occurs once in 1,000 words or more",
    exposed="a form that occurs less than once in 1,000 words",
)


def is_wordfreq(given: Any) -> bool:
    """A file stays one, whatever its name."""
    return str(given) == WORDFREQ and not exists(WORDFREQ)  # noqa: PTH110


def wordfreq_input(language: str) -> Input:
    """It holds the name of the language's list. Left to itself, wordfreq would take a related language's."""
    try:
        name = f"{WORDFREQ} {version(WORDFREQ)} ({_CREDIT})"
    except PackageNotFoundError:
        raise LingblameError(
            "the reference wordfreq needs its extra: pip install 'lingblame[wordfreq]'"
        ) from None
    import wordfreq

    if language == UNKNOWN:
        raise LingblameError("the reference wordfreq needs to know the language; give --language")
    code = getattr(pycountry.languages.get(alpha_3=language), "alpha_2", language)
    if (code := _LIST_OF.get(code, code)) not in wordfreq.available_languages():
        raise LingblameError(
            f"wordfreq has no list for {language_name(language)}; give a treebank as reference"
        )
    return Input(WORDFREQ, None, name, hash_bytes(f"{name} {code}".encode()), Text(name, [code]))


def common_forms(code: str) -> dict[str, int]:
    """The counts in a text of a million words."""
    import wordfreq

    counts = {form: round(share * _MILLION) for form, share in wordfreq.get_frequency_dict(code).items()}
    return {form: count for form, count in counts.items() if count}


def per_million(words: Corpus, code: str) -> Mapping[str, float]:
    """Of the forms of a corpus. wordfreq lacks punctuation and clitics such as n't, so those are counted."""
    import wordfreq

    listed, found = wordfreq.get_frequency_dict(code), {}
    for form, count in count_forms(words).items():
        share = listed.get(form, 0)
        # Its tokenizers for Chinese, Japanese and Korean are further packages.
        with suppress(ImportError):
            share = share or wordfreq.word_frequency(form.replace("i\u0307", "i"), code)
        if not letters(form) or (not form.isalnum() and count >= _RELIABLE_COUNT):
            share = max(share, count / len(words))
        found[form] = share * _MILLION
    return found


def frequency_classes(context: Context) -> dict[str, WordColumn]:
    """On the Zipf scale (van Heuven et al. 2014): log10 of the count in a billion words, and 0 if unseen."""
    assert context.vocabulary is not None
    counts = context.vocabulary.counts
    own = np.array([counts.get(composed(form).lower(), 0) for form in bare(context.words).form.tolist()])
    total = _MILLION if has_wordfreq(context) else sum(counts.values())
    zipf = np.log10(np.maximum(own / total * 1e9, 1)).round(2)
    # The reference class spans a factor of 50, which would make `the` seem an easier inflection than `this`.
    band = strings([f"{each:g}" for each in np.maximum(zipf // _BAND * _BAND, _BINS[-1]).tolist()])
    return {
        "zipf": WordColumn(zipf, ColumnUse("Zipf frequency", cause=_FREQUENCY)),
        "zipf_band": WordColumn(band, ColumnUse("band among the commonest forms", role="control")),
    }


def has_wordfreq(context: Context) -> bool:
    return context.vocabulary is not None and context.vocabulary.frequency_source.startswith(WORDFREQ)


def _from_wordfreq(context: Context) -> dict[str, WordColumn]:
    """A whole text that is judged as one item has no frequency."""
    return frequency_classes(context) if has_wordfreq(context) and context.text is None else {}


ZIPF = TokenFamily("zipf", _from_wordfreq)
