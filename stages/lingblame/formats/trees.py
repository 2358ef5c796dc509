"""Checks that the heads of a corpus form trees."""

import numpy as np

from lingblame.arrays import Bools
from lingblame.formats.conllu import sentence_title
from lingblame.formats.corpus import NO_HEAD, Corpus


def require_heads(corpus: Corpus) -> None:
    """Refuse a word whose head is missing or outside its sentence."""
    head = "HEAD" if corpus.unit == "line" else "the column head"
    _refuse(corpus, corpus.head == NO_HEAD, f"{head} is missing ('_')")
    _refuse(corpus, past_last_word(corpus), f"{head} is past the last word")


def past_last_word(corpus: Corpus) -> Bools:
    return np.asarray(corpus.head > np.diff(corpus.starts)[corpus.sentence])


def require_trees(corpus: Corpus) -> None:
    """Refuse gold data in which a word does not reach a root. Several roots pass, as CoNLL-X has them."""
    require_heads(corpus)
    _refuse(corpus, on_cycle(corpus), "the heads form a cycle")
    _refuse(corpus, corpus.relation == "_", "DEPREL is missing ('_')")


def on_cycle(corpus: Corpus) -> Bools:
    """Mark the words that lie on a cycle."""
    # Index -1 is a sink that all roots fall into. Squaring the map climbs twice as far each round.
    ancestor = np.append(corpus.parent, -1)
    for _ in range(int(np.diff(corpus.starts).max()).bit_length()):
        ancestor = ancestor[ancestor]
    marked = np.zeros(len(corpus), dtype=np.bool_)
    marked[ancestor[ancestor >= 0]] = True
    return marked


def tree_warning(corpus: Corpus, *, root_label: str | None) -> str | None:
    """Describe in one line the sentences of a system output that are no well-formed trees."""
    is_root = corpus.head == 0
    faults = {
        "several roots": is_root & (np.bincount(corpus.sentence, is_root)[corpus.sentence] > 1),
        "a cycle": on_cycle(corpus),
    }
    if root_label:
        faults[f"head 0 not labelled {root_label}"] = is_root & (corpus.base_relation != root_label)
    faulty = np.flatnonzero(np.logical_or.reduce(list(faults.values())))
    if not len(faulty):
        return None
    kinds = ", ".join(kind for kind, words in faults.items() if words.any())
    count = len(np.unique(corpus.sentence[faulty]))
    return (
        f"{corpus.name}: {count} of {corpus.sentence_count} sentences are no well-formed trees ({kinds}), "
        f"first at {corpus.unit} {corpus.line[faulty[0]]}; they are scored as they are"
    )


def _refuse(corpus: Corpus, faulty: Bools, cause: str) -> None:
    if faulty.any():
        word = int(faulty.argmax())
        raise corpus.error(word, f"{cause} in {sentence_title(corpus, corpus.sentence[word])}")
