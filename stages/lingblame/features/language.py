"""What is known of a language apart from the corpus at hand: frequencies, ambiguity and MFE."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, concatenate, split_feats
from lingblame.features.frequency import WORDFREQ, common_forms
from lingblame.features.vocabulary import Ambiguity, count_ambiguity, count_forms, seen_analyses
from lingblame.formats.inputs import Input, with_role
from lingblame.formats.lexicons import Kind, parse_lexicon
from lingblame.formats.text import read_bytes
from lingblame.formats.treebanks import read_words
from lingblame.support.arrays import Bools, Strings, is_among
from lingblame.support.errors import LingblameError
from lingblame.support.files import derive_seed

INFLECTING = frozenset({"NOUN", "VERB", "ADJ", "AUX"})
_UNIMORPH_TAGS = {"N": "NOUN", "V": "VERB"}
_RESPELT = re.compile("Typo=Yes|Abbr=Yes|Style=(Expr|Vrnc)")
_LEXICONS: dict[Kind, str] = {"udlexicons": "UDLexicons", "unimorph": "UniMorph"}


@dataclass(frozen=True)
class Language:
    """Each `*_source` is None where nothing is given, and a corpus falls back on its own files."""

    counts: Mapping[str, int] = field(default_factory=dict)
    frequency_source: str | None = None
    ambiguity: Ambiguity = field(default_factory=dict)
    lexical_source: str | None = None
    mfe: float | None = None
    mfe_source: str | None = None
    annotated_mfe: float | None = None
    sources: list[dict[str, str | None]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    wordfreq: str | None = None
    """The name of its list, where the counts are from there."""
    paradigms: pd.DataFrame | None = None
    """As `paradigms_of` gives them, from the references and the lexicon, whose forms have the count 0."""


def build_language(files: Sequence[Input], seed: int, mfe_sample: int) -> Language:
    """From files with the roles `reference`, `wordfreq`, `udlexicons`, `unimorph` and `mfe`."""
    language = _with_lexicons(Language(sources=[file.provenance() for file in files]), files)
    if references := [file for file in files if file.role == "reference"]:
        language = _with_references(language, references)
    for file in with_role(files, WORDFREQ):
        (code,) = file.text().lines
        language = replace(language, counts=common_forms(code), frequency_source=file.name, wordfreq=code)
    if samples := [read_words(file.read()) for file in files if file.role == "mfe"]:
        language = with_mfe(language, samples, seed, mfe_sample)
    return language


def with_mfe(
    language: Language, files: Sequence[Corpus], seed: int, mfe_sample: int, source: str | None = None
) -> Language:
    """`source` says what the files are, where their names would not."""
    sample, own_seed = concatenate(files), derive_seed(seed, "mfe")
    return replace(
        language,
        mfe=mfe(sample, own_seed, mfe_sample),
        mfe_source=source or sample.name,
        annotated_mfe=annotated_mfe(files, own_seed, mfe_sample),
    )


def _with_lexicons(language: Language, files: Sequence[Input]) -> Language:
    for kind, title in _LEXICONS.items():
        chosen = [file for file in files if file.role == kind]
        if lexicons := {
            file.name: parse_lexicon(read_bytes(file.path, file.name), file.name, kind) for file in chosen
        }:
            analyses = pd.concat([lexicon.analyses for lexicon in lexicons.values()], ignore_index=True)
            forms = analyses[["lemma", "form"]].assign(pos=analyses["pos"].replace(_UNIMORPH_TAGS), count=0)
            return replace(
                language,
                ambiguity=count_ambiguity(analyses),
                paradigms=forms[forms["pos"].isin(INFLECTING)],
                lexical_source=title,
                notes=[
                    f"{name}: {lexicon.skipped:,} rows give no analysis and are skipped"
                    for name, lexicon in lexicons.items()
                    if lexicon.skipped
                ],
            )
    return language


def _with_references(language: Language, files: Sequence[Input]) -> Language:
    counts: Counter[str] = Counter()
    analyses, paradigms = [], [] if language.paradigms is None else [language.paradigms]
    for file in files:
        corpus = read_words(file.read())
        counts += count_forms(corpus)
        analyses.append(seen_analyses(corpus))
        paradigms.append(paradigms_of(corpus))
    source = f"reference treebanks ({counts.total():,} words)"
    if not language.lexical_source:
        language = replace(language, ambiguity=count_ambiguity(pd.concat(analyses)), lexical_source=source)
    return replace(language, counts=counts, frequency_source=source, paradigms=pd.concat(paradigms))


def are_plain_forms(corpus: Corpus) -> Bools:
    """Marks the inflected forms of a lemma. A typo, a clitic or a part of a token is none."""
    is_kept = is_among(corpus.upos, INFLECTING) & (corpus.lemma != "_")
    is_kept &= is_among(corpus.form, frozenset(form for form in set(corpus.form) if form[:1].isalpha()))
    is_kept &= ~is_among(corpus.feats, frozenset(filter(_RESPELT.search, set(corpus.feats))))
    for token in corpus.multiwords:
        is_kept[token.start : token.end] = False
    return np.asarray(is_kept)


def paradigms_of(corpus: Corpus) -> pd.DataFrame:
    """The `count` of each `lemma`, `pos` and `form`."""
    columns = {"lemma": corpus.lemma, "pos": corpus.upos, "form": corpus.form}
    return pd.DataFrame(columns, dtype=object)[are_plain_forms(corpus)].value_counts(sort=False).reset_index()


_LEFT_OUT = frozenset({"NUM", "PUNCT"})
# UD's inflectional features. Polarity is left out: treebanks without morphology still mark "not" with it.
_INFLECTIONAL = frozenset(
    {"Gender", "Animacy", "NounClass", "Number", "Case", "Definite", "Degree"}
    | {"VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident", "Person", "Polite", "Clusivity"}
)
# Among CoNLL 2018's test sets, the share is 0 or, as in Thai and Chinese, at least 4%.
_LEAST_INFLECTED_SHARE = 0.01


def mfe(corpus: Corpus, seed: int, sample_size: int = 20, draws: int = 1000) -> float:
    """Morphological feature entropy (Çöltekin and Rama 2018), as Bollmann and Søgaard (2021) use it.

    It is the mean of -sum (c/N) log2(c/N) over samples of words, drawn with replacement, in bits.
    c counts one `Feature=Value` in a sample, and N the sample's words that have features; a sample without
    any scores 0. Numerals and punctuation are never drawn. The value grows with `sample_size`.
    """
    if sample_size < 1 or draws < 1:
        raise LingblameError(
            f"MFE needs a sample size and draws of at least 1, not {sample_size} and {draws}"
        )
    feats = corpus.feats[~is_among(corpus.upos, _LEFT_OUT)]
    if not len(feats):
        return 0.0
    drawn = feats[np.random.default_rng(seed).integers(len(feats), size=draws * sample_size)]
    bundle, bundles = pd.factorize(drawn)
    has_pair = _incidence([split_feats(feats) for feats in bundles])
    counts, words_with_features = np.zeros((draws, has_pair.shape[1])), np.zeros(draws)
    for word in bundle.reshape(draws, sample_size).T:
        counts += has_pair[word]
        words_with_features += has_pair[word].any(axis=1)
    share = (counts / np.maximum(words_with_features, 1)[:, np.newaxis])[counts > 0]
    return float(np.sum(share * np.log2(1 / share)) / draws)


def annotated_mfe(files: Sequence[Corpus], seed: int, sample_size: int) -> float | None:
    """MFE of the files that annotate inflection, if any does. Others give about 0 in any language."""
    annotated = [corpus for corpus in files if _annotates_inflection(corpus.feats)]
    return mfe(concatenate(annotated), seed, sample_size) if annotated else None


def _annotates_inflection(feats: Strings) -> bool:
    inflected = sum(
        count
        for bundle, count in Counter(feats.tolist()).items()
        if any(pair.partition("=")[0] in _INFLECTIONAL for pair in split_feats(bundle))
    )
    return inflected >= max(_LEAST_INFLECTED_SHARE * len(feats), 1)


def _incidence(bundles: list[list[str]]) -> Bools:
    """[bundles, distinct pairs]: whether a bundle holds a pair."""
    column: dict[str, int] = {}
    columns = [column.setdefault(pair, len(column)) for pairs in bundles for pair in pairs]
    has_pair = np.zeros((len(bundles), len(column)), dtype=np.bool_)
    has_pair[np.repeat(np.arange(len(bundles)), list(map(len, bundles))), columns] = True
    return has_pair
