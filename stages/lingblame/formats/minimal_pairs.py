"""Minimal pairs and their scores: BLiMP, MultiBLiMP, TurBLiMP, the harness's logs of them, or any table."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.log_probabilities import BITS_PER_NAT, NO_SCORE, ROUNDING, is_no_score
from lingblame.formats.outcomes import cells_as_text
from lingblame.formats.pairing import Pairing, Rows, pair_by_id
from lingblame.formats.roles import Role, find_column, require_column, with_names
from lingblame.formats.tables import MISSING, cells, plain_name, read_table, row_numbers
from lingblame.formats.text import composed
from lingblame.support.arrays import Floats
from lingblame.support.errors import LingblameError

SIDES = {
    "good": ("good", "sentence_good", "good_sentence", "sen", "grammatical"),
    "bad": ("bad", "sentence_bad", "bad_sentence", "wrong_sen", "ungrammatical"),
}
FACTS = (
    Role("phenomena", ("phenomenon", "linguistics_term")),
    Role("paradigms", ("paradigm", "uid", "subtype")),
    Role("contrasts", ("contrast", "feature_vals")),
    Role("distances", ("distance", "dependency_length")),
    Role("word orders", ("word_order", "wo")),
    Role("subjects' tags", ("subject_upos", "child_upos")),
    Role("tags", ("upos", "head_upos")),
    Role("features", ("feats", "head_features")),
    *(Role(name, (name,)) for name in ("attractors", "lemma", "document", "sent_id")),
)
"""What a file may say of a pair, each under its first name. The tags are those of the differing word."""

_NAMING = Role("systems", ("system", "model")), Role("ids", ("pair_id", "pairid"))
_SCORE_SIDES = ("good|sen", "bad|wrong|wrong_sen")
_GAINS, _COSTS = "log_?probs?|log_?likelihood|ll|pll|probs?|score", "nll|loss|surprisal|bits"
_TOKENS = "tokens"
_NOT_CAUSES = re.compile(
    r"pair_id|id|system|delta"
    r"|(one|two)_prefix_.*|simple_lm_method|lexically_identical|field"
    r"|(verb|cop|child|head)(_idx)?|child_features|swap_head|prefix|metadata|.*_attractors|sample_weight"
    r"|(un)?grammatical_feature|inflect_item|agreement_certainty|(good|bad)_cue|critical_region"
)
"""Ids, and the published columns that repeat the sentences or the facts."""


@dataclass(frozen=True)
class Scores:
    """Both arrays have the shape (pairs, 2): the good sentence, and the bad."""

    log_probability: Floats
    tokens: Floats | None = None


def read_pairs(file: Input) -> Frame:
    """With the columns `good` and `bad`, where it has sentences, and the `FACTS` under their own names."""
    frame = read_table(file)
    if {"doc", "filtered_resps"} <= set(frame.table.columns):
        frame = _of_harness(frame)
    if "num_incongruent_attractors" in frame.table:
        # MultiBLiMP's own column of this name lists the words, and also those that agree with the subject.
        frame = replace(frame, table=frame.table.assign(attractors=frame.table["num_incongruent_attractors"]))
    sides = (Role(f"{side} sentences", names) for side, names in SIDES.items())
    return with_names(frame, *sides, *FACTS, *_NAMING)


def sentences(frame: Frame, side: str) -> list[str]:
    """As they are written, since a model is to score them so."""
    texts: list[str] = cells(frame, require_column(frame, Role(side, (side,)))).tolist()
    frame.refuse(side, np.array([not text.strip() for text in texts]), "is no sentence")
    return texts


def pair_keys(frame: Frame) -> list[str]:
    """Both sentences, whatever their spaces and Unicode form."""
    both = zip(*(sentences(frame, side) for side in SIDES), strict=True)
    return [" ".join(composed(f"{good} / {bad}").split()) for good, bad in both]


def facts(frame: Frame) -> pd.DataFrame:
    """The `FACTS` and the user's own columns, as text."""
    passed = {*SIDES, *(each for kind in (_GAINS, _COSTS, _TOKENS) for each in _scored(frame, kind) or ())}
    kept = [
        each for each in frame.table if each not in passed and not _NOT_CAUSES.fullmatch(plain_name(each))
    ]
    table = pd.DataFrame(
        {name: cells_as_text(frame, name) for name in map(str, kept)}, range(len(frame.table))
    )
    if "feats" in table:
        parsed = [_literal(cell) for cell in frame.table["feats"]]
        if any(isinstance(each, dict) for each in parsed):
            found = [dict(each) if isinstance(each, dict) else {} for each in parsed]
            table["lemma"] = [str(each.pop("lemma", "_")) for each in found]
            table["feats"] = ["|".join(sorted(f"{key}={each[key]}" for key in each)) or "_" for each in found]
    for name in table.columns.intersection(["distance", "attractors"]):
        is_blank = table[name].isna() | table[name].map(str).str.lower().isin(MISSING)
        numbers = pd.to_numeric(table[name], errors="coerce").to_numpy(np.float64)
        frame.refuse(name, ~np.isfinite(numbers) & ~is_blank.to_numpy(), "is no number")
    return table


def read_scores(frame: Frame) -> Scores:
    """A cell holds a sentence's total, or a list with a number for each token.

    Where a file has both log-probabilities and costs, as MultiBLiMP's scorer writes, they must agree.
    """
    found = [
        _signed(frame, columns, sign)
        for kind, sign in ((_GAINS, 1), (_COSTS, -1))
        if (columns := _scored(frame, kind))
    ]
    if not found:
        raise LingblameError(
            f"{frame.name}: holds no scores. It needs the columns good_logprob and bad_logprob, or good_nll "
            "and bad_nll; or give a model, as in --system hf:gpt2"
        )
    first, last = (-np.diff(each.log_probability)[:, 0] for each in (found[0], found[-1]))
    if (clashes := (first * last < 0) & (np.minimum(abs(first), abs(last)) > ROUNDING)).any():
        one, other = (columns[0] for kind in (_GAINS, _COSTS) if (columns := _scored(frame, kind)))
        frame.refuse(one, clashes, f"prefers another sentence than {other} does; remove one kind of score")
    # Totals are the scorer's own sums, and so settle near ties as it did.
    totals = min(found, key=lambda each: each.tokens is not None).log_probability
    if columns := _scored(frame, _TOKENS):
        return Scores(totals, np.column_stack([_token_counts(frame, column) for column in columns]))
    return Scores(totals, next((each.tokens for each in found if each.tokens is not None), None))


def match_pairs(gold: Sequence[Frame], scored: Sequence[Frame], *, lenient: bool) -> Pairing:
    """By the sentences if the scores have them, else by id, and else by position."""
    ours, theirs = _joined(gold), _joined(scored)
    taken = [*SIDES, "system", *(role.names[0] for role in FACTS if role.names[0] != "sent_id")]
    for keys in (_sentence_ids, _blimp_ids):
        if (own := keys(ours)) and (other := keys(theirs)):
            one, two = _rows(ours, own), _rows(theirs, other)
            break
    else:
        one, two = (Rows.of_table(each, taken=taken) for each in (ours, theirs))
    if pairing := pair_by_id(one, two, lenient=lenient):
        return pairing
    if len(one.lines) != len(two.lines):
        raise LingblameError(
            f"{theirs.name}: has {len(two.lines):,} rows for {len(one.lines):,} pairs, and neither ids nor "
            "the columns good and bad to pair them by"
        )
    for name in (*SIDES, "paradigm", "phenomenon"):
        if name in ours.table and name in theirs.table:
            differs = cells_as_text(theirs, name) != cells_as_text(ours, name)
            theirs.refuse(name, differs, "is not what gold has in that row; put the rows in gold's order")
    return Pairing(np.arange(len(one.lines)))


def _joined(frames: Sequence[Frame]) -> Frame:
    if len(frames) == 1:
        return frames[0]
    return Frame("the gold files", pd.concat([each.table for each in frames], ignore_index=True))


def _sentence_ids(frame: Frame) -> list[str]:
    """The published files repeat some pairs, so a repetition is numbered."""
    seen, ids = Counter[str](), []
    for key in pair_keys(frame) if all(side in frame.table for side in SIDES) else ():
        seen[key] += 1
        ids.append(f"{key} ({seen[key]})" if seen[key] > 1 else key)
    return ids


def _blimp_ids(frame: Frame) -> list[str]:
    """BLiMP numbers the pairs within each paradigm."""
    if "paradigm" not in frame.table or "pair_id" not in frame.table:
        return []
    return list(cells(frame, "paradigm") + " " + cells(frame, "pair_id"))


def _rows(frame: Frame, ids: Sequence[str]) -> Rows:
    lines, unit = row_numbers(frame)
    return Rows(frame.name, lines.tolist(), ids={"id": ids}, unit=unit)


def _scored(frame: Frame, kind: str) -> tuple[str, str] | None:
    """The columns such as `good_nll` and `nll_bad`."""
    found = []
    for side, marks in zip(SIDES, _SCORE_SIDES, strict=True):
        name = re.compile(f"({marks})_({kind})|({kind})_({marks})")
        names = tuple(filter(name.fullmatch, map(plain_name, frame.table.columns)))
        found.append(find_column(frame, Role(f"{side} sentences' scores", names)))
    good, bad = found
    if bool(good) != bool(bad):
        raise LingblameError(f"{frame.name}: has the column {good or bad}, but none for the other sentence")
    return (good, bad) if good and bad else None


def _signed(frame: Frame, columns: Sequence[str], sign: int) -> Scores:
    """The sign of the numbers proves that the name means what it says."""
    totals, tokens = np.empty((2, len(frame.table), 2))
    for side, column in enumerate(columns):
        values = [_numbers(cell) for cell in frame.table[column]]
        totals[:, side] = [sign * each.sum() for each in values]
        tokens[:, side] = [len(each) if each.ndim else np.nan for each in values]
        frame.refuse(column, ~np.isfinite(totals[:, side]) | (tokens[:, side] == 0), "is no finite number")
        cause = (
            "is above 0, and so no log-probability; if lower is better, name the columns good_nll and bad_nll"
            if sign > 0
            else "is below 0, and so no cost; name log-probabilities good_logprob and bad_logprob"
        )
        frame.refuse(column, totals[:, side] > ROUNDING, cause)
        is_placeholder = np.array([is_no_score(each).any() for each in values]) | (totals[:, side] == 0)
        frame.refuse(column, is_placeholder, f"{NO_SCORE}; score that pair, or remove it from gold too")
        totals[:, side] /= BITS_PER_NAT if "bits" in plain_name(column) else 1
    return Scores(totals, None if np.isnan(tokens).any() else tokens)


def _token_counts(frame: Frame, column: str) -> Floats:
    """A cell is a count, or the tokens themselves."""
    parsed = map(_literal, frame.table[column])
    counts = np.array([len(each) if isinstance(each, list) else _numbers(each).sum() for each in parsed])
    frame.refuse(column, ~(np.isfinite(counts) & (counts >= 1) & (counts == counts.round())), "is no count")
    return counts.astype(np.float64)


def _numbers(cell: Any) -> Floats:
    try:
        return np.asarray(_literal(cell), np.float64)
    except (ValueError, TypeError, OverflowError):
        return np.asarray(np.nan)


def _literal(cell: Any) -> Any:
    """pandas writes a list or a dict into a cell as Python does."""
    if not (isinstance(cell, str) and cell.lstrip().startswith(("[", "{"))):
        return cell.tolist() if isinstance(cell, np.ndarray) else cell
    try:
        return ast.literal_eval(cell.strip())
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return cell


def _of_harness(frame: Frame) -> Frame:
    """A row of lm-evaluation-harness has the pair as `doc`, and a log-likelihood for each choice."""
    rows = []
    for doc, answers, target in frame.table.reindex(columns=["doc", "filtered_resps", "target"]).to_numpy():
        try:
            (good, _), (bad, _) = answers if int(target) == 0 else answers[::-1]
            (_,) = doc.keys() & SIDES["good"]
            rows.append({**doc, "good_logprob": good, "bad_logprob": bad})
        except (ValueError, TypeError, KeyError, AttributeError):
            cause = "are no scores of a good and a bad sentence; for other logs, use the task items"
            frame.refuse("filtered_resps", np.arange(len(frame.table)) == len(rows), cause)
    return replace(frame, table=pd.DataFrame(rows, frame.table.index, dtype=object))
