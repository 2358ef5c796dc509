"""Minimal pairs: a language model should find the good sentence likelier than the bad one.

The good sentences are the corpus, and a pair is judged on the first word in which they differ from the bad.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
import pandas as pd
import regex

from lingblame.core.corpus import Corpus, concatenate
from lingblame.core.family import Cause, Column, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Items, Note, OutputWords, Score
from lingblame.core.language_model import LanguageModel
from lingblame.core.metric import f1_metric
from lingblame.core.scale import Scale
from lingblame.core.task import LenientOptions, Task, Wording
from lingblame.features.user_columns import word_column
from lingblame.formats import minimal_pairs
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.outcomes import rows_by_system
from lingblame.formats.running_text import TOKEN, bare
from lingblame.formats.tables import row_numbers
from lingblame.formats.text import composed
from lingblame.support.arrays import Bools, Floats, Ints, Strings, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted, listed
from lingblame.tasks.surprisal import SurprisalOptions, read_text
from lingblame.tasks.words.matching import FAULTS

_IDENTICAL, _TIES = "identical_sentences", "ties"
_TEXTS = ("text", "text_bad")
_WORD = regex.compile(r"(?V1)(?<!\S)['’]\p{L}{1,2}\b|" + TOKEN.pattern.removeprefix("(?V1)"))
"""MultiBLiMP writes clitics apart, as in "he 'm"."""
_NO_YES = ("no", "yes")
_MANY_POINTS, _ENOUGH_PAIRS = 3, 100
_CHANGES = ("one word", "word order", "several words")
_FACTS = {
    "phenomenon": ColumnUse("phenomenon", True, Cause("phenomenon", "the phenomenon")),
    "paradigm": ColumnUse("paradigm", True, Cause("paradigm", "the paradigm")),
    "contrast": ColumnUse("contrast", True),
    "subject_upos": ColumnUse("subject's POS", True),
    "word_order": ColumnUse("word order", True, Cause("word_order", "word order")),
    # A paradigm always makes the same change, which as a cause would take that paradigm's cost.
    "change": ColumnUse("change", True),
    "bad_form": ColumnUse("bad sentence's word"),
    "distance": ColumnUse(
        "distance",
        cause=Cause(
            "distance",
            "distance",
            bins=(0, 2, 4, 8),
            reference="a distance of 1",
            exposed="a longer distance",
        ),
    ),
    "attractors": ColumnUse(
        "attractors",
        cause=Cause(
            "attractors", "attractors", bins=(0, 1, 2), reference="no attractor", exposed="attractors"
        ),
    ),
}


class PairsOptions(LenientOptions):
    of_models: ClassVar[tuple[str, ...]] = ("prefix",)
    prefix: str = ""
    """What a model reads before each sentence. lm-evaluation-harness puts a space before BLiMP's."""


@dataclass(frozen=True, eq=False)
class Pairs(Corpus):
    """The metadata `text` and `text_bad` hold both sentences as they were written."""

    frames: Sequence[Frame] = ()
    scored: Mapping[str, Sequence[Frame]] = field(default_factory=dict)
    """By system, the scores that the gold files hold."""
    facts: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each pair."""
    judged: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The differing word of each pair."""
    bad: OutputWords | None = None


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: PairsOptions) -> Pairs:
    frames, scored = [], dict[str, list[Frame]]()
    for frame in map(minimal_pairs.read_pairs, files or outputs[:1]):
        parts = {system: frame.take(rows) for system, rows in rows_by_system(frame).items()}
        frames.append(max(parts.values(), key=lambda part: len(part.table)))
        for system, part in parts.items():
            scored.setdefault(system, []).append(part)
    _require_other_pairs(frames)
    good, bad = (concatenate([_words(frame, side) for frame in frames]) for side in minimal_pairs.SIDES)
    facts = pd.concat(map(minimal_pairs.facts, frames), ignore_index=True)
    judged, aligned, changes = _differences(good, bad)
    facts = facts.assign(**changes)
    # Pairs made from one sentence tend to be wrong together, so they are resampled together.
    source = strings([" ".join(good.form[words]) for words in good.sentences()])
    metadata = {**good.metadata, "text_bad": bad.metadata["text"], "document": source}
    for name in facts.columns.intersection(["document", "sent_id"]):
        metadata[name] = _cells(facts.pop(name))
    tags = {}
    for name in facts.columns.intersection(["lemma", "upos", "feats"]):
        tags[name] = strings(["_"] * len(good))
        tags[name][judged] = facts.pop(name).fillna("_")
    name = f"{frames[0].name} and {len(frames) - 1} more files" if len(frames) > 2 else good.name
    own = {"name": name, "metadata": metadata, **tags}
    return Pairs.extending(good, **own, frames=frames, scored=scored, facts=facts, judged=judged, bad=aligned)


def _cells(column: "pd.Series[str]") -> Strings:
    return strings([None if pd.isna(cell) else cell for cell in column])


def _require_other_pairs(frames: Sequence[Frame]) -> None:
    """Two systems' scores, given as gold, would be pooled as those of one."""
    first: dict[str, int] = {}
    for number, frame in enumerate(frames):
        holders = Counter(first.setdefault(key, number) for key in minimal_pairs.pair_keys(frame))
        if (holder := holders.most_common(1)[0][0]) != number:
            raise LingblameError(
                f"{frame.name}: repeats the pairs of {frames[holder].name}. To compare systems, give one "
                "file as gold, and each file of scores as a system"
            )


def _words(frame: Frame, side: str) -> Corpus:
    texts, (lines, unit) = minimal_pairs.sentences(frame, side), row_numbers(frame)
    words = [_WORD.findall(composed(text)) or [text] for text in texts]
    corpus = Corpus.of_words(frame.name, words, lines.repeat(list(map(len, words))))
    return replace(corpus, metadata={"text": strings(texts)}, unit=unit)


def _differences(good: Corpus, bad: Corpus) -> tuple[Ints, OutputWords, dict[str, list[str]]]:
    """The differing words, the bad sentences aligned where they start and end alike, and what differs."""
    judged, gold_word, forms, changes = [], np.full(len(bad), -1), [], []
    for own, other in zip(good.sentences(), bad.sentences(), strict=True):
        one, two = good.form[own].tolist(), bad.form[other].tolist()
        start = _shared_start(one, two)
        end = _shared_start(one[start:][::-1], two[start:][::-1])
        gold_word[other][:start] = np.arange(own.start, own.start + start)
        gold_word[other][len(two) - end :] = np.arange(own.stop - end, own.stop)
        judged.append(own.start + min(start, len(one) - 1))
        forms.append(two[min(start, len(two) - 1)])
        is_one_word = max(len(one), len(two)) - start - end <= 1
        is_reordered = sorted(map(str.lower, one)) == sorted(map(str.lower, two))
        changes.append(_CHANGES[0 if is_one_word else 1 if is_reordered else 2])
    return np.array(judged), OutputWords(bad, gold_word, bad.sentence), {"bad_form": forms, "change": changes}


def _shared_start(one: Sequence[str], two: Sequence[str]) -> int:
    return [*map(str.__eq__, one, two), False].index(False)


def ask_model(model: LanguageModel, gold: Corpus, options: PairsOptions) -> pd.DataFrame:
    texts = [gold.metadata[key].tolist() for key in _TEXTS]
    scores, tokens = (each.reshape(2, -1) for each in model.totals([*texts[0], *texts[1]], options.prefix))
    columns = {"": texts, "_logprob": scores, "_tokens": tokens}
    return pd.DataFrame(
        {
            side + name: both[place]
            for name, both in columns.items()
            for place, side in enumerate(minimal_pairs.SIDES)
        }
    )


def evaluate(gold: Corpus, output: Input, options: PairsOptions) -> Evaluation:
    assert isinstance(gold, Pairs)
    scores, tokens, warnings = _scores(gold, output, lenient=options.lenient)
    good, bad = (strings([" ".join(composed(each).split()) for each in gold.metadata[key]]) for key in _TEXTS)
    margin = np.where(good == bad, 0, scores[:, 0] - scores[:, 1])
    faults = [good == bad, np.isnan(margin), margin == 0]
    forced_by, kind, label = (strings([""] * len(gold)) for _ in range(3))
    forced_by[gold.judged] = np.select(faults, [_IDENTICAL, FAULTS, _TIES], "")
    kind[gold.judged] = np.select(
        [*faults, margin < 0], ["identical", "unscored", "tie", "bad preferred"], ""
    )
    label[gold.judged] = gold.form[gold.judged] + " / *" + _cells(gold.facts["bad_form"])
    counts, by_tokens = {"accuracy": _counts(margin > 0)}, []
    columns = {"margin": WordColumn(margin, ColumnUse("log-probability of good less bad, in nats"))}
    if not np.isnan(tokens).all():
        surplus, is_scored = tokens[:, 0] - tokens[:, 1], good != bad
        counts["accuracy_by_token_mean"] = _counts((np.diff(scores / tokens)[:, 0] < 0) & is_scored)
        groups = {"fewer": surplus < 0, "equal": surplus == 0, "more": surplus > 0}
        by_tokens = [_accuracy_with(name, margin[marks & is_scored] > 0) for name, marks in groups.items()]
        columns |= {f"{name}_tokens": _token_cause(name, groups[name]) for name in ("fewer", "more")}
    tallies = {name: int(np.sum(forced_by == name)) for name in (_TIES, _IDENTICAL)}
    return Evaluation(
        items=Items.of_errors(kind, label != "", forced_by=forced_by),
        counts=counts,
        label=np.where(label == "", "_", label),
        columns={name: _of_words(gold, column) for name, column in columns.items()},
        output_words=gold.bad,
        notes=(
            *(Note(text, undermines=True) for text in warnings),
            *_on_ties(gold, output, tallies),
            *_on_tokens(output, by_tokens),
        ),
        tallies=tallies,
        further_scores=tuple(by_tokens),
    )


def _scores(gold: Pairs, output: Input, *, lenient: bool) -> tuple[Floats, Floats, Sequence[str]]:
    """Log-probabilities and token counts in gold's order, NaN where there are none, and any warnings."""
    frames = gold.scored[str(output.system)] if output.stands_in else [minimal_pairs.read_pairs(output)]
    if len(systems := rows_by_system(frames[0])) > 1:
        raise LingblameError(
            f"{output.name}: holds the scores of {len(systems)} systems; give it as gold, with no system"
        )
    parts = list(map(minimal_pairs.read_scores, frames))
    pairing = minimal_pairs.match_pairs(gold.frames, frames, lenient=lenient)
    scores = [each.log_probability for each in parts]
    tokens = [each.log_probability * np.nan if each.tokens is None else each.tokens for each in parts]
    scores_of, tokens_of = (np.vstack([*each, [np.nan] * 2])[pairing.row] for each in (scores, tokens))
    return scores_of, tokens_of, pairing.warnings


def _counts(right: Bools) -> Ints:
    return np.column_stack([right, np.ones((len(right), 2))]).astype(np.int64)


def _accuracy_with(tokens: str, right: Bools) -> Score:
    title, size = f"accuracy where the good sentence has {tokens} tokens", len(right)
    value = 100 * float(right.mean()) if size else None
    return Score(f"accuracy_{tokens}_tokens", title, value, int(right.sum()), size, size)


def _token_cause(name: str, marks: Bools) -> WordColumn:
    """More tokens hurt a sentence and fewer help it, so as levels of one cause they would cancel."""
    phrase = f"{name} tokens in the good sentence"
    others = f"at {'least' if name == 'fewer' else 'most'} as many tokens in the good sentence"
    cause = Cause(f"{name}_tokens", phrase, _NO_YES, reference=others, exposed=phrase)
    return WordColumn(strings(_NO_YES)[marks * 1], ColumnUse(phrase, cause=cause, phrases={"yes": phrase}))


def _on_ties(gold: Pairs, output: Input, tallies: Mapping[str, int]) -> Iterator[Note]:
    """Ties count as wrong in the published figures too."""
    if identical := tallies[_IDENTICAL]:
        text = f"{gold.name}: the two sentences are identical in {counted(identical, 'pair')}"
        yield Note(f"{text}; no system can get those right, and they count as wrong", about_gold=True)
    if ties := tallies[_TIES]:
        text = f"{output.name}: both sentences have the same score in {counted(ties, 'pair')}"
        yield Note(f"{text}; a tie counts as wrong", undermines=100 * ties >= gold.sentence_count)


def _on_tokens(output: Input, scores: Sequence[Score]) -> Iterator[Note]:
    """The two effects may cancel in the accuracy, which then hides how much it owes to the tokeniser."""
    if not scores:
        yield Note(f"{output.name}: has no good_tokens and bad_tokens, so token counts are no cause")
    elif (equal := scores[1]).gold >= _ENOUGH_PAIRS:
        moved = sum(each.gold * abs((each.value or 0) - (equal.value or 0)) for each in scores)
        if moved >= _MANY_POINTS * sum(each.gold for each in scores):
            found = [
                f"{each.value:.0f}% of {counted(each.gold, 'pair')} where it has {name}"
                for each, name in zip(scores, ("fewer", "as many", "more"), strict=True)
                if each.gold
            ]
            text = f"Accuracy varies with the good sentence's tokens, against the bad one's: {listed(found)}"
            yield Note(text, undermines=True)


def _of_words(words: Corpus, column: WordColumn) -> WordColumn:
    """From a value for each pair to one for each word."""
    return replace(column, values=column.values[words.sentence])


def _extract(context: Context) -> dict[str, WordColumn]:
    words, columns = context.words, {}
    assert isinstance(words, Pairs)
    for name, cells in words.facts.items():
        if (use := _FACTS.get(str(name))) is None:
            columns[str(name)] = word_column(str(name), cells)
        elif use.cause and use.cause.bins:
            columns[str(name)] = WordColumn(np.abs(pd.to_numeric(cells).to_numpy(np.float64)), use)
        else:
            columns[str(name)] = WordColumn(_cells(cells), use)
    if {"paradigm", "phenomenon"} <= columns.keys():
        # Paradigms divide the phenomena, so only one of the two can be a cause.
        paradigm = words.facts["paradigm"].fillna(words.facts["phenomenon"])
        columns["paradigm"] = replace(columns["paradigm"], values=_cells(paradigm))
        idle = "phenomenon" if paradigm.nunique() > words.facts["phenomenon"].nunique() else "paradigm"
        columns[idle] = WordColumn(columns[idle].values, ColumnUse(idle, sliced=idle == "phenomenon"))
    for group in words.facts.columns.intersection(["phenomenon", "paradigm"]):
        for name in words.facts.columns.intersection(["distance", "attractors", "word_order"]):
            # Being unknown would stand for the group, and take its cost out of the budget.
            if (words.facts.groupby(columns[group].values)[name].count() > 0).nunique() > 1:
                note = f"{name} is no cause, since a whole {group} lacks it; analyse the others alone"
                columns[name] = WordColumn(columns[name].values, ColumnUse(name), (note,))
    if context.train:
        columns["commoner_bad_form"] = _commoner_bad_form(words, context.train)
    return {name: _of_words(words, column) for name, column in columns.items()}


def _commoner_bad_form(words: Pairs, train: Corpus) -> WordColumn:
    counts = Counter(composed(form).lower() for form in train.form.tolist())
    forms = zip(words.form[words.judged], words.facts["bad_form"], strict=True)
    marks: Column = np.array([counts[bad.lower()] > counts[good.lower()] for good, bad in forms])
    phrase = "a bad form that is commoner in training"
    cause = Cause("commoner_bad_form", phrase, _NO_YES, reference="one that is not", exposed=phrase)
    return WordColumn(strings(_NO_YES)[marks * 1], ColumnUse("commoner bad form", True, cause))


TASK = Task(
    name="pairs",
    wording=Wording(
        "minimal pairs",
        "the good sentence is not likelier than the bad one",
        label="contrast",
        counted={_IDENTICAL: "pairs of identical sentences"},
        example="text",
        sides=("Good", "Bad"),
    ),
    scale=Scale("100 minus accuracy", "pair"),
    metrics=(
        f1_metric("accuracy", "accuracy"),
        f1_metric("accuracy_by_token_mean", "accuracy by the mean log-probability of a token"),
    ),
    options=PairsOptions,
    read_gold=read_gold,
    read_train=lambda file, _: bare(read_text(file, SurprisalOptions())),
    evaluate=evaluate,
    ask_model=ask_model,
    families=(TokenFamily("pairs", _extract, prefix_on_clash="own_"),),
    open_labels=True,
    tags="any scheme",
    several_gold_files=True,
    needs_gold=False,
    is_running_text=False,
    systems_in=lambda gold: gold.scored if isinstance(gold, Pairs) else (),
)
