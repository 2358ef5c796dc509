"""Verbal multiword expressions: token labels and the scores of PARSEME 1.1 (Ramisch et al. 2018)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from lingblame.core.corpus import Corpus
from lingblame.core.items import Evaluation, Note
from lingblame.core.metric import f1_metric
from lingblame.core.scale import Scale
from lingblame.core.task import LenientOptions, Task, Wording
from lingblame.features.spans import MWES
from lingblame.formats.cupt import MWE_COLUMN, NO_MWE, UNANNOTATED, Mwe, mwes_by_sentence, parse_cupt, rows_of
from lingblame.formats.inputs import Input
from lingblame.formats.treebanks import with_metadata
from lingblame.formats.ud import has_ud_tags
from lingblame.support.arrays import Bools, Strings, composed_cells, strings
from lingblame.tasks.words.matching import Matched, in_order_of_ids, match_given_words

_WordSets = set[frozenset[int]]


class MweOptions(LenientOptions):
    mark_missed_mwes: bool = True
    """Whether the words of a gold MWE that the system wholly missed are wrong."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: MweOptions) -> Corpus:
    """UPOS and FEATS are kept only if they are UD's."""
    corpus = with_metadata(parse_cupt(files[0].text()))
    unannotated = corpus.extra[MWE_COLUMN] == UNANNOTATED
    if unannotated.any():
        cause = f"{MWE_COLUMN} is _ (not annotated); in gold, a word outside all MWEs has *"
        raise corpus.error(unannotated.argmax(), cause)
    # Bad codes are gold's fault, so they must show now and not as a fault of each output.
    mwes_by_sentence(corpus)
    if has_ud_tags(corpus):
        return corpus
    unknown = strings(["_"] * len(corpus))
    return replace(corpus, upos=unknown, feats=unknown)


def read_train(file: Input, options: MweOptions) -> Corpus:
    return read_gold([file], (), options)


def evaluate(gold: Corpus, system: Input, options: MweOptions) -> Evaluation:
    """Label words by the rule of Bollmann and Søgaard (2021, section 4.2)."""
    output = in_order_of_ids(gold, parse_cupt(system.text()))
    is_word = _gold_words(gold, output)
    matched = match_given_words(gold, _keep_words(output, is_word), lenient=options.lenient)
    expected, predicted = gold.derived(mwes_by_sentence), _on_gold_words(output, is_word, matched)
    kind = strings([""] * len(gold))
    for ours, theirs in zip(expected, predicted, strict=True):
        for word, how in _wrong_words(ours, theirs, mark_missed=options.mark_missed_mwes):
            if word >= 0:
                kind[word] = kind[word] or how
    # The official scores ignore categories, and count MWEs with the same words once.
    pairs = [
        ({mwe.words for mwe in ours}, {mwe.words for mwe in theirs})
        for ours, theirs in zip(expected, predicted, strict=True)
    ]
    return Evaluation(
        items=matched.items(kind),
        counts={
            "mwe_f1": np.array([_mwe_counts(*pair) for pair in pairs]),
            "token_f1": np.array([_token_counts(*pair) for pair in pairs]),
        },
        label=_categories(expected, len(gold)),
        predicted={"label": np.where(matched.aligned, _categories(predicted, len(gold)), strings([None]))},
        notes=(
            *(Note(text, about_gold=True) for text in gold.notes),
            *matched.notes,
            *_notes(gold, output, is_word),
        ),
    )


def _categories(sentences: list[list[Mwe]], words: int) -> Strings:
    """The categories of the MWEs that each word belongs to, joined by `;`."""
    found = defaultdict(list)
    for mwe in (mwe for mwes in sentences for mwe in mwes):
        for word in mwe.words:
            if word >= 0:
                found[word].append(mwe.category)
    labels = strings([NO_MWE] * words)
    labels[list(found)] = [";".join(sorted(categories)) for categories in found.values()]
    return labels


def _gold_words(gold: Corpus, output: Corpus) -> Bools:
    """False for the words of an output that are empty nodes in gold, numbered as if they were words."""
    is_word = np.ones(len(output), dtype=np.bool_)
    for block, ours, theirs in zip(gold.blocks, gold.sentences(), output.sentences(), strict=False):
        if theirs.stop - theirs.start > ours.stop - ours.start:
            nodes = [row for row in rows_of(block) if "-" not in row.identifier]
            if np.array_equal(
                composed_cells(strings([node.form for node in nodes])), composed_cells(output.form[theirs])
            ):
                is_word[theirs] = ["." not in node.identifier for node in nodes]
    return is_word


def _keep_words(output: Corpus, kept: Bools) -> Corpus:
    if kept.all():
        return output
    forms = [output.form[words][kept[words]].tolist() for words in output.sentences()]
    return Corpus.of_words(output.name, forms, output.line[kept])


def _on_gold_words(output: Corpus, is_word: Bools, matched: Matched) -> list[list[Mwe]]:
    """The output's MWEs by gold sentence. A word that gold lacks gets a negative index of its own."""
    # Matching may put the sentences in another order, but each word keeps its line.
    own = dict(zip(matched.system.line.tolist(), range(len(matched.system)), strict=True))
    index = -1 - np.arange(len(matched.system))
    index[matched.system_word[matched.sound]] = np.flatnonzero(matched.sound)
    sentences: list[list[Mwe]] = [[] for _ in range(matched.gold.sentence_count)]
    for mwe in (mwe for mwes in mwes_by_sentence(output) for mwe in mwes):
        if words := [own[output.line[word]] for word in mwe.words if is_word[word]]:
            moved = Mwe(mwe.category, frozenset(index[words].tolist()))
            sentences[matched.gold_sentence[min(words)]].append(moved)
    return sentences


def _wrong_words(gold: list[Mwe], system: list[Mwe], *, mark_missed: bool) -> Iterator[tuple[int, str]]:
    """Match each gold MWE in turn to the unused predicted MWE of its category with the largest overlap.

    Each wrong word comes with its kind of error, once for each MWE that makes it wrong.
    """
    unused, missed = system.copy(), []
    for mwe in gold:
        overlaps = [len(mwe.words & other.words) * (mwe.category == other.category) for other in unused]
        if any(overlaps):
            other = unused.pop(overlaps.index(max(overlaps)))
            yield from ((word, "word left out") for word in mwe.words - other.words)
            yield from ((word, "word added") for word in other.words - mwe.words)
        else:
            missed.append(mwe)
    for mwes, others, kind in (
        (missed if mark_missed else [], unused, "missed"),
        (unused, missed, "invented"),
    ):
        for mwe in mwes:
            is_confused = any(mwe.words & other.words for other in others)
            yield from ((word, "wrong category" if is_confused else kind) for word in mwe.words)


def _mwe_counts(gold: _WordSets, system: _WordSets) -> tuple[int, int, int]:
    return len(gold & system), len(gold), len(system)


def _token_counts(gold: _WordSets, system: _WordSets) -> tuple[int, int, int]:
    """Correct are the words in common under the one-to-one pairing of MWEs that has the most."""
    correct = 0
    if gold and system:
        overlap = np.array([[len(ours & theirs) for theirs in system] for ours in gold])
        correct = int(overlap[linear_sum_assignment(overlap, maximize=True)].sum())
    return correct, sum(map(len, gold)), sum(map(len, system))


def _notes(gold: Corpus, output: Corpus, is_word: Bools) -> tuple[Note, ...]:
    is_blank = output.extra[MWE_COLUMN] == UNANNOTATED
    oddities = [
        (output, output.line[~is_word].tolist(), "words that are empty nodes in gold are left out"),
        (output, output.line[is_blank].tolist(), f"_ in {MWE_COLUMN} is read as no MWE"),
        *(
            (
                corpus,
                corpus.derived(_stray_codes),
                "MWE codes on multiword tokens and empty nodes are ignored",
            )
            for corpus in (gold, output)
        ),
    ]
    return tuple(
        Note(f"{corpus.name}: {what} ({len(lines)}, first at line {lines[0]})", about_gold=corpus is gold)
        for corpus, lines, what in oddities
        if lines
    )


def _stray_codes(corpus: Corpus) -> list[int]:
    """The lines that are no words and yet belong to an MWE."""
    return [
        row.line
        for block, size in zip(corpus.blocks, np.diff(corpus.starts).tolist(), strict=True)
        if sum(line[:1] != "#" for line in block.lines) > size
        for row in rows_of(block)
        if not row.identifier.isdecimal() and row.code not in (NO_MWE, UNANNOTATED)
    ]


TASK = Task(
    name="vmwe",
    wording=Wording(
        "verbal MWEs",
        "it belongs to a gold MWE that the system missed, or to a predicted one that gold lacks",
        label="category",
    ),
    scale=Scale("wrong words per 100", unit="points of word accuracy"),
    metrics=(f1_metric("mwe_f1", "MWE F1"), f1_metric("token_f1", "token F1")),
    options=MweOptions,
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    non_causes=("word_length",),
    families=(MWES,),
)
