"""Checks that the heads of a corpus form trees."""

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.formats.conllu import sentence_title
from lingblame.support.arrays import Bools
from lingblame.support.errors import LingblameError


def require_heads(corpus: Corpus) -> None:
    """Refuse a word whose head is missing or outside its sentence."""
    head = "HEAD" if corpus.unit == "line" else "the column head"
    _refuse(corpus, corpus.head == NO_HEAD, f"{head} is missing ('_')")
    _refuse(corpus, corpus.past_last_word, f"{head} is past the last word")


def require_trees(corpus: Corpus) -> None:
    """Refuse gold data in which a word does not reach a root. Several roots pass, as CoNLL-X has them."""
    require_heads(corpus)
    _refuse(corpus, corpus.on_cycle, "the heads form a cycle")
    _refuse(corpus, corpus.relation == "_", "DEPREL is missing ('_')")


def broken_tree_notes(corpus: Corpus) -> list[str]:
    """For gold whose trees are not judged: why its heads, if it has any, give no features."""
    if not corpus.has_trees and (corpus.head != NO_HEAD).any():
        try:
            require_trees(corpus)
        except LingblameError as fault:
            return [f"{fault}, so heads and arcs are left out of the analysis"]
    return []


def tree_warning(corpus: Corpus, *, root_label: str | None) -> str | None:
    """Describe in one line the sentences of a system output that are no well-formed trees."""
    is_root = corpus.head == 0
    faults = {
        "several roots": is_root & (np.bincount(corpus.sentence, is_root)[corpus.sentence] > 1),
        "a cycle": corpus.on_cycle,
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
