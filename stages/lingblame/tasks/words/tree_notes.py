"""What a reader of parsing scores should know about the trees and the relations behind them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus, universal_feats
from lingblame.core.items import Note
from lingblame.formats import ud
from lingblame.formats.trees import tree_warning
from lingblame.support.wording import counted, listed
from lingblame.tasks.words.tags import annotated_columns

_LABELS = {"base": "base labels, without subtypes", "full": "full labels, with subtypes"}
_SCORES = {"upos": ("UPOS", "MLAS"), "feats": ("UFeats", "MLAS"), "lemma": ("lemma accuracy", "BLEX")}
# Either way of numbering makes words their own heads in most sentences, which parsers hardly ever do.
_LEAST_LOOPS_PER_SENTENCE = 0.2
_LEAST_POINTS = 1


def tree_notes(system: Corpus, *, is_ud: bool) -> list[Note]:
    notes = []
    if len(headless := np.flatnonzero(system.head == NO_HEAD)):
        text = (
            f"{system.name}: HEAD is past the last word, missing or unreadable for "
            f"{counted(len(headless), 'word')}, first at {system.unit} {system.line[headless[0]]}; "
            "each counts as a wrong head"
        )
        notes.append(Note(text))
    if not any(map("_".__ne__, system.relation)):
        text = f"{system.name}: DEPREL is _ throughout, so LAS is 0 and only UAS has a meaning"
        notes.append(Note(text, undermines=True))
    if faults := tree_warning(system, root_label="root" if is_ud else None):
        notes.append(Note(faults))
    return notes


def numbering_notes(system: Corpus, las: Callable[[Corpus], float]) -> list[Note]:
    """Where heads are numbered as in a library such as spaCy, and not as in CoNLL-U."""
    if np.sum(system.head == system.position) < _LEAST_LOOPS_PER_SENTENCE * system.sentence_count:
        return []
    scores = {}
    for shift, habit in enumerate(("makes each root its own head", "counts heads from 0")):
        head = np.where(system.head == NO_HEAD, NO_HEAD, system.head + shift)
        is_root = (head == system.position) | ((system.head == 0) & (system.base_relation == "root"))
        mended = replace(system, head=np.where(is_root, 0, head))
        scores[habit] = las(replace(mended, head=np.where(mended.past_last_word, NO_HEAD, mended.head)))
    habit, before = max(scores, key=scores.__getitem__), las(system)
    text = (
        f"{system.name}: {habit}, whereas CoNLL-U counts words from 1 and gives the root the HEAD 0. That "
        f"costs {scores[habit] - before:.2f} points: LAS is {before:.2f}, and would be {scores[habit]:.2f}"
    )
    points = scores[habit] - before
    return [Note(text, undermines=True, points=points)] if points >= _LEAST_POINTS else []


def empty_column_notes(gold: Corpus, system: Corpus, *, is_ud: bool) -> list[Note]:
    """The official scorer compares a column even if only one side fills it."""
    ours, theirs, notes = gold.derived(annotated_columns), annotated_columns(system), []
    if lacking := [name for name in ours if name not in theirs]:
        scores = dict.fromkeys(_SCORES[name][place] for place in range(1 + is_ud) for name in lacking)
        columns = listed([name.upper() for name in lacking])
        notes.append(Note(f"{system.name}: leaves {columns} empty, which lowers {listed(list(scores))}"))
    if is_ud and "feats" not in ours and set(map(universal_feats, set(system.feats))) != {"_"}:
        text = f"{gold.name}: has no FEATS, so MLAS counts each word to which an output gives some as wrong"
        notes.append(Note(text, about_gold=True))
    return notes


def scheme_notes(gold: Corpus, asked: str | None, labels: str, *, is_ud: bool) -> list[Note]:
    """Says which `labels` were used, unless they are UD's usual ones by default."""
    texts = [warning] if is_ud and (warning := gold.derived(_scheme_warning)) else []
    if asked or labels == "full":
        reason = f"--labels {labels}" if asked else "gold is not UD; --labels base leaves the subtypes out"
        texts.append(f"{gold.name}: relations are judged on {_LABELS[labels]} ({reason})")
    return [Note(text, about_gold=True) for text in texts]


def _scheme_warning(gold: Corpus) -> str | None:
    labels = set(gold.base_relation.tolist())
    if foreign := sorted(labels - ud.UD):
        return (
            f"{gold.name}: has relations that are not UD's ({', '.join(foreign[:5])}); "
            "CLAS, MLAS, BLEX, CNC and the scores without punctuation assume UD's relations"
        )
    if old := sorted(labels & ud.UD1_ONLY):
        return (
            f"{gold.name}: has UD 1 relations ({', '.join(old[:5])}), which the official CLAS, MLAS and BLEX "
            "leave out; CNC counts them"
        )
    return None
