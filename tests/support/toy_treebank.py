"""A treebank from a tiny grammar, which any working parser learns in moments."""

from dataclasses import replace

import numpy as np

from lingblame.core.corpus import NO_HEAD
from lingblame.support.arrays import strings
from support.samples import corpus_of


def toy_treebank(sentences, seed):
    """Subject, verb, object, and a phrase that belongs to the object if "of" opens it, else to the verb."""
    random = np.random.default_rng(seed)
    return corpus_of(*(_sentence(random) for _ in range(sentences)))


def without_trees(corpus):
    return replace(corpus, head=np.full(len(corpus), NO_HEAD), relation=strings(["_"] * len(corpus)))


def las(gold, parsed):
    return 100 * np.mean((gold.head == parsed.head) & (gold.relation == parsed.relation))


def _sentence(random):
    words = []

    def phrase(head, relation, opener=None):
        adjectives = random.integers(3)
        noun = len(words) + bool(opener) + adjectives + 1
        words.extend([f"{opener}/ADP/{noun}/case"] if opener else [])
        words.extend(f"a{random.integers(5)}/ADJ/{noun}/amod" for _ in range(adjectives))
        words.append(f"n{random.integers(9)}/NOUN/{head}/{relation}")
        return noun

    verb = phrase("VERB", "nsubj") + 1
    words[-1] = words[-1].replace("VERB", str(verb))
    words.append(f"v{random.integers(5)}/VERB/0/root")
    noun = phrase(verb, "obj")
    if random.random() < 0.5:
        phrase(noun, "nmod", "of")
    else:
        phrase(verb, "obl:loc", "at")
    return " ".join(words)
