"""What survives a conversion and the way back (Rehbein et al. 2017, Table 1)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.formats.ud import PUNCTUATION
from lingblame.papers.rehbein2017.schemes.encodings import convert, convert_back
from lingblame.support.arrays import Bools


@dataclass(frozen=True)
class RoundTrip:
    """Scores run from 0 to 100, and are None where there is no word to score. Subtypes count."""

    las: float | None
    uas: float | None
    las_no_punct: float | None
    uas_no_punct: float | None
    affected_percent: float | None
    """The share of all words whose head or relation the conversion changes."""
    failures: pd.DataFrame
    """The sentences that do not come back: `sentence` (from 1), `sent_id`, `line` (of the first wrong word),
    `words`, `wrong_words`, `wrong_words_no_punct` and `text`."""


def round_trip(corpus: Corpus, encoding: str, version: int) -> RoundTrip:
    converted = convert(corpus, encoding, version)
    return judge_trip(corpus, converted, convert_back(converted, encoding, version))


def judge_trip(
    corpus: Corpus, converted: Corpus, restored: Corpus, punctuation: str = PUNCTUATION
) -> RoundTrip:
    attached = restored.head == corpus.head
    correct = attached & (restored.relation == corpus.relation)
    is_word = corpus.base_relation != punctuation.partition(":")[0]
    return RoundTrip(
        las=_percent(correct),
        uas=_percent(attached),
        las_no_punct=_percent(correct[is_word]),
        uas_no_punct=_percent(attached[is_word]),
        affected_percent=_percent((converted.head != corpus.head) | (converted.relation != corpus.relation)),
        failures=_failures(corpus, ~correct, is_word),
    )


def _percent(marked: Bools) -> float | None:
    return 100 * float(marked.mean()) if len(marked) else None


def _failures(corpus: Corpus, wrong: Bools, is_word: Bools) -> pd.DataFrame:
    sentences, first, counts = np.unique(corpus.sentence[wrong], return_index=True, return_counts=True)
    failed = corpus.select(sentences)
    wrong_words = np.bincount(corpus.sentence[wrong & is_word], minlength=corpus.sentence_count)
    return pd.DataFrame(
        {
            "sentence": sentences + 1,
            "sent_id": pd.array(failed.metadata.get("sent_id", [None] * len(sentences)), dtype="str"),
            "line": corpus.line[wrong][first],
            "words": np.diff(failed.starts),
            "wrong_words": counts,
            "wrong_words_no_punct": wrong_words[sentences],
            "text": pd.array([" ".join(failed.form[words]) for words in failed.sentences()], dtype="str"),
        }
    )
