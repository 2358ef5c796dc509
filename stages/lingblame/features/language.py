"""What is known of a language apart from the corpus at hand: frequencies, ambiguity and MFE."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from lingblame.core.corpus import Corpus, concatenate
from lingblame.features.mfe import annotated_mfe, mfe
from lingblame.features.vocabulary import Ambiguity, count_ambiguity, count_forms, seen_analyses
from lingblame.formats.inputs import Input
from lingblame.formats.lexicons import Kind, parse_lexicon
from lingblame.formats.text import read_bytes
from lingblame.formats.treebanks import read_words
from lingblame.support.hashes import derive_seed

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


def build_language(files: Sequence[Input], seed: int, mfe_sample: int) -> Language:
    """From files with the roles `reference`, `udlexicons`, `unimorph` and `mfe`."""
    language = _with_lexicons(Language(sources=[file.provenance() for file in files]), files)
    if references := [file for file in files if file.role == "reference"]:
        language = _with_references(language, references)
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
            return replace(
                language,
                ambiguity=count_ambiguity(pd.concat(lexicon.analyses for lexicon in lexicons.values())),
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
    analyses = []
    for file in files:
        corpus = read_words(file.read())
        counts += count_forms(corpus)
        analyses.append(seen_analyses(corpus))
    source = f"reference treebanks ({counts.total():,} words)"
    if not language.lexical_source:
        language = replace(language, ambiguity=count_ambiguity(pd.concat(analyses)), lexical_source=source)
    return replace(language, counts=counts, frequency_source=source)
