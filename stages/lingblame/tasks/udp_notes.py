"""What a reader of parsing scores should know about the trees and the relations behind them."""

import numpy as np

from lingblame.formats import relations
from lingblame.formats.corpus import NO_HEAD, Corpus, universal_feats
from lingblame.formats.trees import tree_warning
from lingblame.tasks.evaluation import Note
from lingblame.tasks.tag_conventions import annotated_columns
from lingblame.wording import counted, listed

_LABELS = {"base": "base labels, without subtypes", "full": "full labels, with subtypes"}
_SCORES = {"upos": ("UPOS", "MLAS"), "feats": ("UFeats", "MLAS"), "lemma": ("lemma accuracy", "BLEX")}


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
    if foreign := sorted(labels - relations.UD):
        return (
            f"{gold.name}: has relations that are not UD's ({', '.join(foreign[:5])}); "
            "CLAS, MLAS, BLEX, CNC and the scores without punctuation assume UD's relations"
        )
    if old := sorted(labels & relations.UD1_ONLY):
        return (
            f"{gold.name}: has UD 1 relations ({', '.join(old[:5])}), which the official CLAS, MLAS and BLEX "
            "leave out; CNC counts them"
        )
    return None
