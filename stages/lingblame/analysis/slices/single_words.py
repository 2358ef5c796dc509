"""Features that look hard only because of one word."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from lingblame.analysis.slices.errors import top_word
from lingblame.analysis.slices.space import SliceSpace, searched_conditions
from lingblame.core.items import Evaluation
from lingblame.stats.multiplicity import q_values
from lingblame.stats.nested_tests import against_all
from lingblame.stats.resampling import ALPHA
from lingblame.support.arrays import Strings
from lingblame.support.conditions import quote_text


@dataclass(frozen=True)
class WordSlice:
    slice: str
    word: str
    tokens: int
    error_rate: float
    word_tokens: int
    word_error_rate: float
    error_rate_without_word: float
    where: str


def word_slices(space: SliceSpace, evaluation: Evaluation, form: Strings) -> list[WordSlice]:
    """Each feature that a test over sentences alone would report because of one word."""
    slices, errors = space.slices, space.errors_of(evaluation).across_sentences_only()
    singles = [
        each for each in np.flatnonzero(slices.sizes == 1).tolist() if slices.terms_in(each)[0].is_of_type
    ]
    if not singles or not errors.labelled.any():
        return []
    z = against_all(errors, slices.incidence[singles])
    by_form, rows = replace(errors, clusters=space.clusters), []
    for index in np.array(singles)[q_values(ndtr(-z)) <= ALPHA].tolist():
        inside = np.flatnonzero(space.words_in(index) & errors.labelled)
        word, share = top_word(by_form, inside)
        if share <= 0.5:
            continue
        is_word = space.clusters.word == word
        if (
            ndtr(-replace(errors, labelled=errors.labelled & ~is_word).above_rest(slices.members(index)))
            > ALPHA
        ):
            wrong, is_own = evaluation.items.wrong[inside], is_word[inside]
            spellings = ", ".join(map(quote_text, sorted(set(form[inside[is_own]].tolist()))))
            rows.append(
                WordSlice(
                    slice=slices.name(index),
                    word=space.clusters.words[word],
                    tokens=len(inside),
                    error_rate=wrong.mean(),
                    word_tokens=int(is_own.sum()),
                    word_error_rate=wrong[is_own].mean(),
                    error_rate_without_word=np.nan if is_own.all() else wrong[~is_own].mean(),
                    where=space.where(index, [f"form IN ({spellings})", *searched_conditions(evaluation)]),
                )
            )
    return rows
