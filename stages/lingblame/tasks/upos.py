"""Part-of-speech tagging, with the score UPOS of CoNLL 2018."""

from lingblame.tasks.words.tagging import tagging_task

# As universaldependencies.org/u/pos divides them.
_CLASSES = {
    **dict.fromkeys(("ADJ", "ADV", "INTJ", "NOUN", "PROPN", "VERB"), "open"),
    **dict.fromkeys(("ADP", "AUX", "CCONJ", "CONJ", "DET", "NUM", "PART", "PRON", "SCONJ"), "closed"),
}


def _kind(form: str, gold: str, predicted: str) -> str:
    ours, theirs = _CLASSES.get(gold), _CLASSES.get(predicted)
    if predicted == "_":
        return "no tag"
    if not (ours and theirs):
        return "other wrong tag"
    return f"another {ours} class" if ours == theirs else f"{theirs} for {ours} class"


TASK = tagging_task(
    "upos",
    title="part-of-speech tagging",
    label_title="tag",
    wrong_means="its UPOS tag differs from gold",
    kind=_kind,
)
