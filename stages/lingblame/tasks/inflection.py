"""Morphological inflection: from a lemma and UniMorph tags to a form, scored by exact match."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Items, Note, accuracy_counts
from lingblame.core.metric import f1_metric
from lingblame.core.scale import Scale
from lingblame.core.task import LenientOptions, Options, Task, Wording
from lingblame.formats.inputs import Input
from lingblame.formats.sigmorphon import TAGS, read_inflections
from lingblame.support.arrays import Bools, Ints, Strings, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted
from lingblame.tasks.words.matching import FAULTS, read_or_advise

_SKIPPED = "skipped"
_OTHER_CELL = "form of other tags"
_SPACES = "spaces"
_STEM_SEARCH_CHARACTERS = 100


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: Options) -> Corpus:
    """The forms of a lemma tend to be wrong together, so they are resampled together, as a document is."""
    gold = read_inflections(files[0])
    return replace(gold, metadata={"document": gold.lemma})


def read_train(file: Input, options: Options) -> Corpus:
    return read_inflections(file)


def evaluate(gold: Corpus, output: Input, options: Options) -> Evaluation:
    system = read_or_advise(partial(read_inflections, output, gold), lenient=options.lenient)
    match = _match_items(gold, system)
    notes = [*map(Note, system.notes), *_mismatch_notes(gold, system, match, lenient=options.lenient)]
    form = np.append(system.form, strings([None]))[match]
    everything, wrong = np.ones(len(gold), dtype=np.bool_), np.asarray(form != gold.form)
    feats = _feats_of_forms(gold, form, wrong)
    kind = strings([""] * len(gold))
    for item in np.flatnonzero(wrong).tolist():
        kind[item] = _kind(gold.lemma[item], gold.form[item], form[item], is_known=feats[item] is not None)
    return Evaluation(
        items=Items.of_errors(kind, forced_by=strings(["", FAULTS])[(match < 0) * 1]),
        counts={"accuracy": accuracy_counts(gold, ~wrong, everything)},
        label=gold.form,
        predicted={"label": form, "feats": feats},
        notes=(*notes, *_form_notes(system, kind), *(Note(text, about_gold=True) for text in gold.notes)),
    )


def _questions(corpus: Corpus) -> Iterator[tuple[str, ...]]:
    """What the system is asked, whatever the order of the tags."""
    return zip(corpus.lemma.tolist(), corpus.upos.tolist(), corpus.feats.tolist(), strict=True)


def _answers(corpus: Corpus) -> Iterator[tuple[str, ...]]:
    return ((*question, form) for question, form in zip(_questions(corpus), corpus.form, strict=True))


def _match_items(gold: Corpus, system: Corpus) -> Ints:
    """For each gold item, the output's item of the same lemma and tags, or -1.

    Where these repeat, as for variants of a form, equal forms pair first and the rest go in order.
    """
    match = np.full(len(gold), -1)
    for keys in (_answers, _questions):
        answers, taken = defaultdict[tuple[str, ...], list[int]](list), set(match.tolist())
        for item, key in reversed(list(enumerate(keys(system)))):
            answers[key] += [item] * (item not in taken)
        for item, key in enumerate(keys(gold)):
            if match[item] < 0 and answers[key]:
                match[item] = answers[key].pop()
    return match


def _mismatch_notes(gold: Corpus, system: Corpus, match: Ints, *, lenient: bool) -> Iterator[Note]:
    skipped, spare = np.flatnonzero(match < 0), np.setdiff1d(np.arange(len(system)), match)
    if len(skipped) == len(gold):
        raise LingblameError(
            f"{system.name}: has none of gold's pairs of a lemma and tags; it starts with "
            f"{_item(system, 0)}, and gold with {_item(gold, 0)}"
        )
    for items, corpus, what, effect in (
        (skipped, gold, f"lacks {len(skipped):,} of gold's items", "count as wrong"),
        (spare, system, f"has {len(spare):,} of its own that gold lacks", "are left out"),
    ):
        if len(items):
            fault = f"{system.name}: {what}, first {_item(corpus, items[0])}"
            if not lenient:
                raise LingblameError(f"{fault}; with --lenient, they {effect}")
            yield Note(f"{fault}; they {effect}", undermines=corpus is gold)


def _item(corpus: Corpus, item: int) -> str:
    return f"{corpus.lemma[item][:40]!r} with {corpus.extra[TAGS][item][:60]} ({corpus.place(item)})"


def _feats_of_forms(gold: Corpus, form: Strings, wrong: Bools) -> Strings:
    """The tags that gold gives each predicted form of its lemma: those nearest to the ones asked for."""
    cells = defaultdict(list)
    for lemma, own, feats in zip(gold.lemma.tolist(), gold.form.tolist(), gold.feats.tolist(), strict=True):
        cells[lemma, own].append(feats)
    found = gold.feats.copy()
    for item in np.flatnonzero(wrong).tolist():
        asked = set(gold.feats[item].split("|"))
        options = cells.get((gold.lemma[item], form[item]), ())
        found[item] = min(options, key=lambda feats: len(asked ^ set(feats.split("|"))), default=None)
    return found


def _kind(lemma: str, gold: str, form: str | None, *, is_known: bool) -> str:
    if not form:
        return _SKIPPED if form is None else "no form"
    if "".join(gold.split()) == "".join(form.split()):
        return _SPACES
    if is_known:
        return _OTHER_CELL
    if form == lemma:
        return "lemma copied"
    if _bare(gold) == _bare(form):
        return "diacritics or capitals"
    return "wrong affix" if _stem(_bare(lemma), _bare(gold)) in _bare(form) else "wrong stem"


def _bare(form: str) -> str:
    """Without accents and vowel points. Indic vowel signs have no combining class, and stay."""
    return "".join(
        sign for sign in unicodedata.normalize("NFD", form.lower()) if not unicodedata.combining(sign)
    )


def _stem(lemma: str, form: str) -> str:
    """The longest stretch that the form shares with its lemma, or the whole of a suppletive form."""
    sides = lemma[:_STEM_SEARCH_CHARACTERS], form[:_STEM_SEARCH_CHARACTERS]
    found = SequenceMatcher(None, *sides).find_longest_match()
    return lemma[found.a : found.a + found.size] or form


def _form_notes(system: Corpus, kind: Strings) -> Iterator[Note]:
    if (system.form == "").all():
        yield Note(f"{system.name}: has no form at all, as in a covered test file", undermines=True)
    if count := int(np.sum(kind == _SPACES)):
        points = 100 * count / len(kind)
        text = f"{system.name}: errors only in spaces cost {points:.2f} points ({counted(count, 'form')})"
        yield Note(text, undermines=points >= 1, points=points)


def _extract(context: Context) -> dict[str, WordColumn]:
    words, train = context.words, context.train
    columns = {"unimorph": WordColumn(words.extra[TAGS], ColumnUse("UniMorph tags"))}
    if train is None:
        return columns
    known = list(_questions(train))
    lemmas, cells = {lemma for lemma, *_ in known}, {(upos, feats) for _, upos, feats in known}
    seen = np.array([(lemma in lemmas, (upos, feats) in cells) for lemma, upos, feats in _questions(words)])
    for place, (name, what) in enumerate({"lemma": "lemma", "tags": "tag set"}.items()):
        cause = Cause(
            f"unseen_{name}",
            f"an unseen {what}",
            levels=("seen", "unseen"),
            reference=f"a {what} seen in training",
            exposed=f"a {what} unseen in training",
        )
        use = ColumnUse(f"{what} in training", sliced=True, cause=cause)
        columns[f"{name}_in_train"] = WordColumn(strings(["unseen", "seen"])[seen[:, place] * 1], use)
    return columns


TASK = Task(
    name="inflection",
    wording=Wording(
        "inflection", "the predicted form differs from gold in any character", label="form", sentence="form"
    ),
    scale=Scale("100 minus accuracy", "form"),
    metrics=(f1_metric("accuracy", "accuracy"),),
    options=LenientOptions,
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    open_labels=True,
    non_causes=("rarity", "frequency", "word_length", "ambiguity", "flags"),
    families=(TokenFamily("inflection", _extract),),
    tags="gold",
)
