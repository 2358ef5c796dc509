"""What the gate prints about one system."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isnan
from textwrap import shorten

import numpy as np

from lingblame.analysis.gate.changes import Change
from lingblame.analysis.gate.pairs import Side
from lingblame.core.corpus import Corpus
from lingblame.core.items import Evaluation
from lingblame.core.task import Task
from lingblame.stats.resampling import ALPHA
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.wording import count, counted, p_clause

_MOST_SLICES = 10
_EXAMPLES = 3
_CONTEXT_WORDS = 12
_MOST_CHARACTERS = 200


def verdict_lines(new: Side, old: Side, changes: Sequence[Change]) -> Iterator[str]:
    renamed = "" if new.system == old.system else f" against {old.system}"
    yield f"{new.version.corpus.name}: {new.system}{renamed}"
    hidden = [each for each in changes if each.kind == "slice"][_MOST_SLICES:]
    for change in changes[: len(changes) - len(hidden)]:
        yield f"  {_status(change):<10}  {_statement(change, new.version.corpus.task)}"
        yield from (" " * 14 + line for line in _details(new, old, change))
    for status, number in Counter(map(_status, hidden)).items():
        yield f"  {status:<10}  and {counted(number, 'further slice')}"
    if any(each.may_be_luck for each in changes):
        yield from (f"  {line}" for line in _on_luck(new, old))
    if new.version.corpus.has_own_words:
        yield "  The versions have different words, so only their scores are compared."
    else:
        yield from _on_forced_errors(new, old)


def _status(change: Change) -> str:
    if change.is_regression:
        return "REGRESSION"
    if isnan(change.drop):
        return "untested"
    return "WARNING" if change.may_be_luck else "note" if change.kind == "answers" else "ok"


def _details(new: Side, old: Side, change: Change) -> Iterator[str]:
    if change.kind == "answers":
        yield from () if change.words is None else _unanswered(new, change.words)
    elif change.is_regression or change.may_be_luck:
        yield from [f"where: {change.where}"] if change.where else []
        if change.is_regression and not new.version.corpus.has_own_words:
            yield from _examples(new, old, change.words)
    if not change.is_regression and round(change.at_most, 9) > 0:
        yield f"with luck in training, a drop of up to {new.scale.amount(change.at_most, 2)} is not ruled out"


def _on_luck(new: Side, old: Side) -> Iterator[str]:
    runs = f"{counted(len(new.runs), 'new run')} and {len(old.runs)} old"
    yield f"A warning is more than chance in the text, but {runs} cannot tell it from luck in training."
    # Ratings hold their systems, and have no place for a second run.
    more = "" if new.version.corpus.has_own_words else ", or give more runs"
    yield f"Train again{more}. If the system does not change with training, use --strict."


def _on_forced_errors(new: Side, old: Side) -> Iterator[str]:
    """No slice holds them, so a worse tokeniser could pass unseen where better parsing makes up for it."""
    after, before = (
        Counter(cause for each in side.runs for cause in each.items.forced_by[each.items.lost != 0].tolist())
        for side in (new, old)
    )
    lost = "errors" if new.scale.link.is_binary else "losses"
    for cause in sorted(after.keys() - {""}):
        now, earlier = round(after[cause] / len(new.runs)), round(before[cause] / len(old.runs))
        if now > earlier:
            yield (
                f"  {'note':<10}  {lost} forced by {cause.replace('_', ' ')} rose from {earlier:,} "
                f"to {now:,}; the score counts them, and slices do not"
            )


def _statement(change: Change, task: Task) -> str:
    scale = task.scale
    if change.kind == "answers" and not change.is_regression:
        return (
            f"{count(change.drop)} of the old version's {count(change.old)} {change.title} are left out, "
            "since another system of the new version is not rated on them"
        )
    if change.kind == "answers":
        return (
            f"the new version does not answer {count(change.drop)} of the {count(change.old)} {change.title} "
            "that the old one did; the tests below leave them out"
        )
    if isnan(change.drop):
        return f"{'hypothesis ' * (change.kind == 'hypothesis')}{change.title}: {change.why_untested}"
    if change.words is None:
        figures = f"{change.title} went from {scale.number(change.old, 2)} to {scale.number(change.new, 2)}"
    else:
        subject = f"hypothesis {change.title}" if change.kind == "hypothesis" else change.title
        rates = f"from {scale.rate(change.old)} to {scale.say('level', change.new)}"
        # A hypothesis selects words, of which only some may stand for an item.
        are_items = change.kind == "slice" or not task.is_running_text
        nouns = (scale.item, scale.items) if are_items else ("word", "words")
        figures = f"{subject} ({counted(change.words.sum(), *nouns)}): {rates}"
    if change.drop <= 0:
        return figures
    test = "too little text for a test" if isnan(change.p_value) else p_clause(change.p_value, "adjusted p")
    allowed = "; within --max-drop" if change.p_value <= ALPHA and _status(change) == "ok" else ""
    allowed += " if training is steady" * change.may_be_luck
    return f"{figures}, worse by {scale.amount(change.drop, 2)} ({test}{allowed})"


def _examples(new: Side, old: Side, among: Bools | None) -> Iterator[str]:
    """The words that got worse by most, each with what changed."""
    after, before = (side.losses.mean(axis=0) for side in (new, old))
    is_shown = (after > before) & (new.judged & old.judged if among is None else among)
    for word, line in _shortest(new, np.flatnonzero(is_shown), after - before):
        yield line
        run = new.runs[int(new.losses[:, word].argmax())]
        if not new.scale.link.is_binary:
            yield f"  from {new.scale.rate(before[word])} to {new.scale.say('level', after[word])}"
        elif answer := _answer(new.version.corpus.words, run, word):
            yield f"  {answer}"


def _unanswered(new: Side, words: Bools) -> Iterator[str]:
    return (line for _, line in _shortest(new, np.flatnonzero(words), np.zeros(len(words))))


def _shortest(side: Side, words: Ints, priority: Floats) -> Iterator[tuple[int, str]]:
    """A few of the words, each in its sentence. Among equals, short sentences are quickest to read."""
    gold, noun = side.version.corpus.words, side.version.corpus.task.wording.sentence
    words = words[np.lexsort((np.diff(gold.starts)[gold.sentence[words]], -priority[words]))]
    firsts = np.sort(np.unique(gold.sentence[words], return_index=True)[1])
    for word in words[firsts[:_EXAMPLES]].tolist():
        yield word, f"{noun} {_sentence_name(gold, int(gold.sentence[word]))}: {_in_context(gold, word)}"


def _sentence_name(gold: Corpus, sentence: int) -> str:
    identifier = gold.metadata["sent_id"][sentence] if "sent_id" in gold.metadata else None
    number = str(sentence + 1)
    return number + (f" ({identifier})" if identifier and identifier != number else "")


def _in_context(gold: Corpus, word: int) -> str:
    start, end = gold.starts[gold.sentence[word] :][:2].tolist()
    first, last = max(start, word - _CONTEXT_WORDS), min(end, word + _CONTEXT_WORDS + 1)
    # An item may be a whole passage.
    form = shorten(text, _MOST_CHARACTERS, placeholder=" …") if " " in (text := gold.form[word]) else text
    shown = [*gold.form[first:word], f"[{form}]", *gold.form[word + 1 : last]]
    return " ".join([*["…"] * (first > start), *shown, *["…"] * (last < end)])


def _answer(gold: Corpus, evaluation: Evaluation, word: int) -> str:
    def arc(label: str, head: int) -> str:
        if head <= 0:
            return f"{label} of another word" if head else label
        return f"{label} of {gold.form[gold.starts[gold.sentence[word]] + head - 1]} (word {head})"

    predicted, kind = evaluation.predicted, str(evaluation.items.kind[word])
    if evaluation.label is None or "label" not in predicted or predicted["label"][word] is None:
        return kind
    right, given = evaluation.label[word], predicted["label"][word]
    if "head" in predicted:
        right, given = arc(right, gold.head[word]), arc(given, predicted["head"][word])
    return kind if right == given else f"gold: {right}; new: {given}"
