"""Lemmatisation, with the score Lemmas of CoNLL 2018."""

from dataclasses import replace
from os.path import commonprefix

from lingblame.core.family import ColumnUse, Context, TokenFamily, WordColumn
from lingblame.support.arrays import composed_cells, is_among, strings
from lingblame.tasks.words.tagging import tagging_task


def _kind(form: str, gold: str, predicted: str) -> str:
    ours, theirs = gold.casefold(), predicted.casefold()
    shared = len(commonprefix([ours, theirs]))  # noqa: RUF071 (these are no paths)
    kinds = {
        "no lemma": predicted == "_",
        "capitals": ours == theirs,
        "form copied": theirs == form.casefold(),
        "too little removed": shared == len(ours),
        "too much removed": shared == len(theirs),
        "wrong ending": 2 * shared >= len(ours),
    }
    return next((kind for kind, holds in kinds.items() if holds), "another word")


def lemmas_in_training(context: Context) -> dict[str, WordColumn]:
    if context.train is None or (context.train.lemma == "_").all():
        return {}
    unseen = ~is_among(
        composed_cells(context.words.lemma), frozenset(composed_cells(context.train.lemma).tolist())
    )
    use = ColumnUse("lemma in training", sliced=True)
    return {"lemma_in_train": WordColumn(strings(["seen", "unseen"])[unseen * 1], use)}


_PLAIN = tagging_task(
    "lemma",
    title="lemmatisation",
    label_title="lemma",
    wrong_means="its lemma differs from gold",
    kind=_kind,
    given=("upos", "feats"),
)
TASK = replace(_PLAIN, families=(*_PLAIN.families, TokenFamily("lemmas in training", lemmas_in_training)))
