"""Convert UD trees to the encodings of Rehbein et al. (2017), and back; and tell UD's versions apart."""

from collections import Counter

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats import ud as relations
from lingblame.formats.trees import require_heads, require_trees
from lingblame.papers.rehbein2017.schemes.conversions import ADPOSITIONS, COPULAS, Chain, Swap, Trees
from lingblame.papers.rehbein2017.schemes.names import conversions_of
from lingblame.support.arrays import is_among
from lingblame.support.errors import LingblameError, error_at

# In the order of application. Chains come first, while `conj` and `cc` are on the words where UD puts them;
# copulas before adpositions, so that "is in town" reads from the top down.
REGISTRY: dict[str, Chain | Swap] = {
    "coord": Chain(),
    "cop": COPULAS,
    "prep": ADPOSITIONS,
}


def convert(corpus: Corpus, encoding: str, version: int) -> Corpus:
    """Re-encode a corpus of UD trees. Only heads and relations change; `orig` passes any corpus through."""
    conversions = _conversions(encoding, version)
    if not conversions:
        return corpus
    require_trees(corpus)
    require_ud(corpus)
    trees = Trees(corpus)
    for conversion in conversions:
        conversion.forth(trees, version)
    return trees.written_to(corpus)


def convert_back(corpus: Corpus, encoding: str, version: int) -> Corpus:
    """Return to UD from heads, labels and tags alone, so that a parser's output will do.

    Any labels and any number of roots pass. Words that do not reach a root are left as they are.
    """
    conversions = _conversions(encoding, version)
    if not conversions:
        return corpus
    require_heads(corpus)
    trees = Trees(corpus)
    for conversion in reversed(conversions):
        conversion.back(trees, version)
    return trees.written_to(corpus)


def _conversions(encoding: str, version: int) -> list[Chain | Swap]:
    if version not in (1, 2):
        raise LingblameError(f"the version of UD must be 1 or 2, not {version!r}")
    names = conversions_of(encoding)
    return [conversion for name, conversion in REGISTRY.items() if name in names]


# Released treebanks hold a few slips, which must not outvote or disqualify the rest.
_CLEAR_MAJORITY = 0.8


def require_ud(corpus: Corpus) -> None:
    """Refuse a corpus in which more than one word in a hundred has a relation that UD lacks."""
    if not relations.has_ud_relations(corpus):
        foreign = ~is_among(corpus.base_relation, relations.UD)
        commonest = [label for label, _ in Counter(corpus.base_relation[foreign].tolist()).most_common(5)]
        raise error_at(
            corpus.name,
            corpus.line[foreign.argmax()],
            f"{foreign.mean():.0%} of the words have relations that are not UD's ({', '.join(commonest)}); "
            "only UD can be converted",
        )


def detect_version(corpus: Corpus) -> int | None:
    """1 or 2 for a corpus in any encoding; None if it shows no sign of either, or many of both."""
    on_first, on_following = _conjunction_votes(corpus)
    old = is_among(corpus.base_relation, relations.UD1_ONLY).sum() + np.sum(corpus.upos == "CONJ") + on_first
    new = (
        is_among(corpus.base_relation, relations.UD2_ONLY).sum()
        + np.sum(corpus.upos == "CCONJ")
        + on_following
    )
    if max(old, new) <= _CLEAR_MAJORITY * (old + new):
        return None
    return 1 if old > new else 2


def settle_version(corpus: Corpus, declared: int | None, advice: str) -> int:
    """The version of a UD corpus. `advice` tells the user how to declare it."""
    require_ud(corpus)
    detected = detect_version(corpus)
    if declared and detected and declared != detected:
        raise LingblameError(f"{corpus.name}: has the relations of UD {detected}, not of UD {declared}")
    if version := declared or detected:
        return version
    raise LingblameError(f"{corpus.name}: does not show which version of UD it follows; {advice}")


def version_of_scheme(corpus: Corpus, scheme: str) -> int:
    """For a corpus of a study, whose `scheme` may declare the version."""
    return settle_version(corpus, {"ud1": 1, "ud2": 2}.get(scheme), "set its scheme to ud1 or ud2")


def _conjunction_votes(corpus: Corpus) -> tuple[int, int]:
    """Count conjunctions that hang from a first conjunct (UD 1), and from the following one (UD 2).

    A chain looks alike in both versions, so its conjunctions cast no vote.
    """
    words = np.arange(len(corpus))
    # The spare last entries stand for "no word" (-1), and for a head past the end of the corpus.
    parent = np.append(np.where(corpus.parent < len(corpus), corpus.parent, -1), -1)
    label = np.append(corpus.base_relation, "")
    is_conjunct = label == "conj"
    last_conjunct = np.full(len(parent), -1)
    np.maximum.at(last_conjunct, parent[is_conjunct], np.flatnonzero(is_conjunct))
    conjunctions = words[(label[words] == "cc") & (parent[words] >= 0) & (last_conjunct[words] < 0)]
    head = parent[conjunctions]
    on_first = (head < conjunctions) & (conjunctions < last_conjunct[head])
    # With adpositions as heads, the label `conj` is one word higher than the conjunction's head.
    conjunct = np.where(label[head] == "case", parent[head], head)
    previous = parent[conjunct]
    on_following = (
        is_conjunct[conjunct] & (label[previous] != "cc") & (previous < conjunctions) & (conjunctions < head)
    )
    return int(on_first.sum()), int(on_following.sum())
