"""Language modelling: a word costs the bits that a model needs for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import edlib
import numpy as np
import pandas as pd
from pydantic import StrictStr

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Items, Note, sums_on
from lingblame.core.language_model import LanguageModel
from lingblame.core.metric import Metric, ratio_metric
from lingblame.core.scale import IDENTITY, Scale
from lingblame.core.task import Options, Task, Wording
from lingblame.features.frequency import frequency_classes, has_wordfreq
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.log_probabilities import BITS_PER_NAT, Scores, read_scores
from lingblame.formats.running_text import CHARACTER, with_bare_forms
from lingblame.formats.segments import Reading, read_segments
from lingblame.formats.tables import content_of
from lingblame.formats.text import Text, composed
from lingblame.formats.treebanks import with_metadata
from lingblame.support.arrays import Bools, Floats, Ints, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted
from lingblame.tasks.segments.references import words_of
from lingblame.tasks.words.surface import Passages, Surface, joint, with_texts

PER_WORD, PER_BYTE, LATER = (
    ratio_metric(name, title, {"bits": 1}, {"gold": 1}, higher_is_better=False)
    for name, title in {
        "bits_per_word": "bits per word",
        "bits_per_byte": "bits per byte",
        "bits_after_first_token": "bits after a word's first token",
    }.items()
)
_PSEUDO = Metric(
    "pseudo_perplexity",
    "pseudo-perplexity",
    PER_WORD.parts,
    lambda sums: np.exp2(np.minimum(PER_WORD.score(sums), 100)),
    higher_is_better=False,
)
"""Only a masked model has it, and so it tells stored scores of that kind from a causal model's."""
SPLIT_COLUMNS = {
    "inflection_bits": "bits for the inflection",
    "lemma_bits": "bits for the lemma",
    "baseline_bits": "bits for the inflection by form counts",
    "rivals": "forms of the lemma",
}
"""What the experiment `inflection` adds to a model's output."""

_SHARED = "shared_token"
_CONLLU = re.compile(r"1(-\d+)?(\t[^\t]*){5,}$")
_TOKENISED = re.compile(r"\w [.,]( |$)")
_MOST_EDITS, _MOST_EDITS_PER_BYTE = 5000, 0.005
_CONTEXT = Cause(
    "context",
    "little context",
    bins=(0, 1, 3, 10),
    reference_bin=3,
    reference="10 or more words of context",
    exposed="under 10 words of context",
    related=("position",),
)
_FUSED = Cause(
    "multiword",
    "several words written as one",
    ("no", "yes"),
    reference="a token of their own",
    exposed="a token that holds further words",
)
_ADDRESS = re.compile(r"://|www\.|\S@\w|\w\.[a-z]{2,4}\b|(?=.*[A-Za-z])(?=.*\d)[!-~]{10}")
_ADDRESSES = Cause(
    "address",
    "addresses, file names and codes",
    ("no", "yes"),
    reference="an ordinary spelling",
    exposed="the shape of an address, a file name or a code",
)


class SurprisalOptions(Options):
    of_models: ClassVar[tuple[str, ...]] = ("boundary", "context", "prefix")
    boundary: Literal["space"] | bool | None = None
    """Whether a word pays for the boundary after it. With `space`, only spaces count as boundaries.

    By default it does, unless a system is a file, whose words cannot be made to.
    """
    prefix: StrictStr = ""
    context: Literal["sentence", "document"] = "sentence"

    def passages(self, gold: Corpus) -> Passages:
        return gold.derived(Surface).passages(self.context == "document")

    def prefix_of(self, passages: Passages) -> str:
        return self.prefix + joint(self.prefix, passages.texts[0])


@dataclass(frozen=True, eq=False)
class Written(Corpus):
    has_files: bool = False
    """Whether any system is given by its scores."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: SurprisalOptions) -> Written:
    return Written.extending(with_texts(read_text(files[0], options)), has_files=bool(outputs))


def settle(gold: Corpus, options: SurprisalOptions) -> SurprisalOptions:
    assert isinstance(gold, Written)
    default = {"boundary": not gold.has_files}
    return options.model_copy(update=default) if options.boundary is None else options


def read_text(file: Input, options: SurprisalOptions) -> Corpus:
    """CoNLL-U, or a sentence a line with a blank line between documents, or a table of texts or words."""
    content = content_of(file)
    if isinstance(content, Text) and any(map(_CONLLU.match, content.lines[:1000])):
        return with_metadata(parse_conllu(content))
    segments = read_segments(replace(file, content=content), Reading())
    if segments.words:
        return segments.words
    filled = np.array([bool(text.strip()) for text in segments.texts], np.bool_)
    if not filled.any():
        raise LingblameError(f"{file.name}: holds no word")
    metadata = {**segments.metadata, "text": strings(segments.texts)}
    if segments.distinct_ids:
        metadata["sent_id"] = strings(list(segments.distinct_ids))
    if segments.layout == "lines" and np.ptp((document := np.cumsum(~filled))[filled]):
        metadata["document"] = strings([str(each + 1) for each in np.unique(document, False, True)[1]])
    words = replace(words_of(segments, segments.texts, CHARACTER.findall), metadata=metadata)
    return with_bare_forms(words.select(np.flatnonzero(filled)))


def ask_model(model: LanguageModel, gold: Corpus, options: SurprisalOptions) -> pd.DataFrame:
    """A row for each written word."""
    passages, kind = options.passages(gold), int(options.boundary == "space")
    scored = model.tokens(passages.texts, options.prefix_of(passages))
    spans, bits, boundaries = [], [], []
    for offset, tokens in zip(passages.offsets, scored, strict=False):
        own = np.where(tokens.unknown, np.nan, -tokens.log_probability)
        boundary = -tokens.boundary[:, kind] * (options.boundary is not False)
        # The last word pays for the end. No word of the text pays for a boundary before the first.
        own[-1:] += boundary[-1]
        own[:1] -= boundary[0] * bool(options.prefix.strip())
        boundary[0] = 0
        spans.append(passages.spelt_before[offset + np.maximum(tokens.spans, 0)])
        bits.append(own * BITS_PER_NAT)
        boundaries.append(boundary[:-1] * BITS_PER_NAT)
    table = passages.surface.bits(*map(np.concatenate, (spans, bits, boundaries)))
    return table.assign(masked=model.is_masked)


def evaluate(gold: Corpus, file: Input, options: SurprisalOptions) -> Evaluation:
    passages, surface = options.passages(gold), gold.derived(Surface)
    if file.from_model and isinstance(file.content, Frame):
        table = file.content.table
    else:
        given = read_scores(file, gold)
        if given.are_tokens and options.boundary:
            raise LingblameError(
                f"{file.name}: holds tokens, whose words cannot pay for the boundary after them; "
                "for it and all that it is compared with, give the option boundary=false"
            )
        table = _word_table(given, surface, file.name)
    if table["bits"].isna().all():
        raise LingblameError(f"{file.name}: gives no word any bits")
    is_masked, by_word = bool(table["masked"].any()), table.set_axis(surface.word).reindex(range(len(gold)))

    def counts(column: str, size: Ints | int = 1) -> Floats:
        return by_word[[column]].assign(size=pd.Series(size, surface.word)).to_numpy(np.float64)

    scores = {PER_WORD.name: counts("bits"), PER_BYTE.name: counts("bits", passages.sizes)}
    scores |= {_PSEUDO.name: counts("bits")} if is_masked else {}
    place, length = passages.of_word, np.bincount(passages.of_word)
    context = length[place] - 1 if is_masked else np.arange(len(place)) - place.searchsorted(place)
    columns = {"context": WordColumn(context[surface.of_gold], ColumnUse("context length", cause=_CONTEXT))}
    if "tokens" in table:
        scores[LATER.name] = counts("later_bits")
    for name, title in {"tokens": "model's tokens", **SPLIT_COLUMNS}.items():
        if name in table:
            values = by_word[name].to_numpy()
            values = np.where(pd.isna(values), strings([None]), values) if name == "rivals" else values
            columns[name] = WordColumn(values, ColumnUse(title))
    items = Items.of(by_word["bits"].to_numpy(np.float64))
    is_shared = by_word["is_shared"].eq(True).to_numpy() & items.labelled
    return Evaluation(
        replace(items, forced_by=strings(["", _SHARED])[is_shared * 1]),
        {name: sums_on(gold, each, items.labelled) for name, each in scores.items()},
        columns=columns,
        notes=(*_notes(surface, file, table), *_on_measure(surface, file, table, options)),
        word_counts=scores,
    )


def _word_table(scores: Scores, surface: Surface, name: str) -> pd.DataFrame:
    opens = np.diff(surface.corpus.sentence[surface.word], prepend=-1) > 0
    if scores.pieces is None:
        bits = pd.Series(scores.bits).groupby(surface.of_gold).sum(min_count=1)
        bits = pd.Series(_without_blanks(np.asarray(bits, np.float64), opens))
        return pd.DataFrame({"bits": bits, "is_shared": False, "masked": scores.is_masked})
    # Whitespace is found in the whole, since a token may hold a part of such a character.
    text = b"".join(scores.pieces).decode(errors="surrogateescape")
    blanked = re.sub(r"\s", lambda space: " " * len(space[0].encode()), text).encode(errors="surrogateescape")
    edges = np.append(0, np.cumsum(np.frombuffer(blanked, np.uint8) != ord(" ")))
    place, differing = _aligned(blanked.replace(b" ", b""), surface, name)
    edges = place[edges[np.cumsum([0, *map(len, scores.pieces)])]]
    is_first = np.isin(edges[:-1], np.append(0, surface.ends[:-1])[opens])
    table = surface.bits(np.column_stack([edges[:-1], edges[1:]]), _without_blanks(scores.bits, is_first))
    table["bits"] = table["bits"].mask(table.index.isin(differing))
    return table.assign(masked=scores.is_masked).drop(
        columns=["tokens", "later_bits"] * (not scores.are_tokens)
    )


def _without_blanks(bits: Floats, is_first: Bools) -> Floats:
    """No model is certain how a text starts. minicons writes 0 for a first token, which it cannot score."""
    return np.where(is_first & (bits == 0) & (bits[:1] == 0), np.nan, bits)


def _aligned(theirs: bytes, surface: Surface, name: str) -> tuple[Ints, Ints]:
    """Where each byte of an output stands in gold's spelling, and the few words that it spells otherwise."""
    ours = surface.spelling
    if theirs == ours:
        return np.arange(len(ours) + 1), np.zeros(0, np.int64)
    if composed(theirs.decode(errors="replace")) == composed(ours.decode()):
        raise LingblameError(
            f"{name}: is in another Unicode form than gold (NFC or NFD); score gold as it is"
        )
    most = min(_MOST_EDITS, int(_MOST_EDITS_PER_BYTE * len(ours)))
    if not (theirs and (cigar := edlib.align(theirs, ours, task="path", k=most)["cigar"])):
        pairs = enumerate(zip(theirs, ours, strict=False))
        at = next((at for at, (one, other) in pairs if one != other), min(len(theirs), len(ours)))
        word = surface.word[min(int(surface.ends.searchsorted(at, "right")), len(surface.word) - 1)]
        given, due = (each[max(0, at - 10) : at + 20].decode(errors="replace") for each in (theirs, ours))
        raise LingblameError(
            f"{name}: its rows must spell gold's text, in order. Spaces aside, they have {given!r} where "
            f"gold has {due!r} ({surface.corpus.place(word)})"
        )
    sizes, kinds = zip(*re.findall(r"(\d+)(\D)", cigar), strict=True)
    steps = np.repeat(kinds, list(map(int, sizes)))
    place = np.cumsum(steps != "I") - (steps != "I")
    touched = np.concatenate([place[steps != "="], place[steps == "I"] - 1]).clip(0, len(ours) - 1)
    return np.append(place[steps != "D"], len(ours)), surface.ends.searchsorted(touched, "right")


def _notes(surface: Surface, file: Input, table: pd.DataFrame) -> Iterator[Note]:
    gold, size = surface.corpus, len(table)
    if table["masked"].any():
        text = "is a masked model, so its bits are pseudo-log-likelihoods, far below those of a causal model"
        yield Note(f"{file.name}: {text}", undermines=True)
    if len(lacking := surface.word[table["bits"].isna().to_numpy()]):
        cause = (
            "its tokenizer cannot spell them" if file.from_model else "it has no score for them as written"
        )
        yield Note(
            f"{file.name}: {len(lacking):,} of {size:,} words are left out, since {cause}. The first is "
            f"{gold.form[lacking[0]]!r:.40} ({gold.place(lacking[0])})",
            undermines=100 * len(lacking) > size,
        )
    if shared := int(table["is_shared"].sum()):
        yield Note(
            f"{file.name}: {counted(shared, 'word')} share a token with a neighbour. Their bits are divided "
            "equally, and not explained",
            undermines=10 * shared > size,
        )
    if (
        file.from_model
        and 2 * sum(map(bool, map(_TOKENISED.search, gold.metadata["text"]))) > gold.sentence_count
    ):
        text = "has spaces before its punctuation, which cost a model bits; give the text as it was written"
        yield Note(f"{gold.name}: {text}", undermines=True, about_gold=True)


def _on_measure(
    surface: Surface, file: Input, table: pd.DataFrame, options: SurprisalOptions
) -> Iterator[Note]:
    """What makes bits per word differ for one model on one text."""
    gold, size = surface.corpus, len(table)
    if file.from_model and vars(gold).get("has_files") and not (options.boundary or table["masked"].any()):
        yield Note(f"{file.name}: its words pay for no boundary, so that they compare with those of files")
    if 100 * (size - (plain := len(CHARACTER.findall(" ".join(gold.metadata["text"]))))) > size:
        yield Note(
            f"{gold.name}: punctuation and clitics that it splits off count as words, so bits per word are "
            f"{1 - plain / size:.0%} lower than with its plain text as gold. Bits per byte are the same",
            undermines=True,
            about_gold=True,
        )


def _features(context: Context) -> dict[str, WordColumn]:
    """One address can cost 200 bits, which would otherwise fall on whatever else sets it apart."""
    words, columns = context.words, {} if has_wordfreq(context) else frequency_classes(context)
    of_gold = Surface(words).of_gold
    marks = {
        _FUSED: (np.bincount(of_gold) > 1)[of_gold],
        _ADDRESSES: np.array([bool(_ADDRESS.search(form[:200])) for form in words.form.tolist()]),
    }
    for cause, marked in marks.items():
        if marked.any():
            columns[cause.name] = WordColumn(
                strings(cause.levels)[marked * 1], ColumnUse(cause.name, cause=cause)
            )
    return columns


TASK = Task(
    name="surprisal",
    wording=Wording("language modelling", counted={_SHARED: "words that share a token"}, example="text"),
    scale=Scale("surprisal", unit="bits per word", link=IDENTITY),
    metrics=(PER_WORD, PER_BYTE, LATER, _PSEUDO),
    tracked=(PER_BYTE.name,),
    read_gold=read_gold,
    read_train=read_text,
    evaluate=evaluate,
    ask_model=ask_model,
    options=SurprisalOptions,
    settle=settle,
    is_scored_by_word=True,
    families=(TokenFamily("surprisal", _features),),
    # More tokens add more terms, whatever the word. A model reads neither --train nor what follows a word.
    non_causes=(
        *("subwords", "added_subwords", "stem_cut", "unknown_piece"),
        *("rarity", "seen", "ambiguity", "sentence_length", "head_upos"),
    ),
    scored_as=lambda evaluation: "a masked model" if _PSEUDO.name in evaluation.counts else "a causal model",
)
