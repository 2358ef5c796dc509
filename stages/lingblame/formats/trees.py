"""Whether the heads of a corpus form trees, and the shapes of their arcs."""

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.formats.conllu import sentence_title
from lingblame.support.arrays import Bools, Ints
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


def depth_and_projectivity(corpus: Corpus) -> tuple[Ints, Bools]:
    """Each word's distance from the root (a root word has 1), and whether its arc is projective.

    An arc is projective if its head dominates every word between its two ends (Nivre 2006).
    """
    depth, visit, size = _walk(corpus.parent)
    word = np.arange(len(corpus))
    head = np.where(corpus.parent >= 0, corpus.parent, word)
    spans = np.column_stack([np.minimum(word, head), np.maximum(word, head) + 1]).ravel()
    padded = np.append(visit, 0)
    first, last = (extreme.reduceat(padded, spans)[::2] for extreme in (np.minimum, np.maximum))
    return depth, (first >= visit[head]) & (last < visit[head] + size[head])


def _walk(parent: Ints) -> tuple[Ints, Ints, Ints]:
    """Depth, place in pre-order and size of subtree. A subtree is a run in pre-order."""
    parents = parent.tolist()
    # The spare last entry stands above all roots.
    children: list[list[int]] = [[] for _ in range(len(parents) + 1)]
    for word, head in enumerate(parents):
        children[head].append(word)
    depth, size = [0] * len(children), [1] * len(children)
    order, stack = [], children[-1]
    while stack:
        word = stack.pop()
        order.append(word)
        depth[word] = depth[parents[word]] + 1
        stack += children[word]
    for word in reversed(order):
        size[parents[word]] += size[word]
    return np.array(depth[:-1]), np.argsort(order), np.array(size[:-1])
