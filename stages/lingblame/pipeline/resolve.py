"""Turn a study into the plans of its stages."""

import json
from collections.abc import Iterator
from typing import Any

from lingblame.errors import LingblameError
from lingblame.pipeline import plans
from lingblame.schemes.names import ALL_ENCODINGS, ORIGINAL
from lingblame.study.languages import language_code, language_name
from lingblame.study.model import CorpusEntry, LanguageEntry, Study

Plans = dict[tuple[str, ...], object]
"""By stage and keys, such as `("parse", "he_htb", "transition")`, in an order in which they can run."""


def resolve(study: Study) -> Plans:
    resolved: Plans = {}
    for key, tagger in study.taggers.items():
        resolved["tagger", key] = plans.TaggerPlan(tagger.model, tagger.train, tagger.dev, tagger.options)
    resolved["index",] = _index_plan(study)
    for group, members in study.groups.items():
        resolved |= _group_plans(study, group, members)
    groups = {group: list(members) for group, members in study.groups.items()}
    parameters = dict(_flatten(study.model_dump(mode="json", exclude_none=True), ()))
    resolved["database",] = plans.DatabasePlan(groups, parameters, study.seed, study.diagnosis.resamples)
    resolved["report",] = None
    return resolved


def _group_plans(study: Study, group: str, members: dict[str, CorpusEntry]) -> Plans:
    runs = {name: _runs(study, name, corpus) for name, corpus in members.items()}
    pulled = {
        name: plans.PullCorpus(
            {role: getattr(corpus, role) for role in ("gold", "train", "dev", "treebank")},
            corpus.systems,
            corpus.submissions,
        )
        for name, corpus in members.items()
    }
    converted = {
        name: plans.ConvertCorpus(
            corpus.scheme, corpus.punctuation, corpus.split_by, corpus.max_train_sentences, _encodings(corpus)
        )
        for name, corpus in members.items()
        if corpus.is_trainable or corpus.encodings
    }
    tabulated = {
        name: plans.TabulateCorpus(
            task=corpus.task,
            language=corpus.language,
            language_name=language_name(corpus.language),
            scheme=corpus.scheme if corpus.task == "udp" else None,
            punctuation=corpus.punctuation,
            ignore=corpus.ignore,
            split_by=corpus.split_by,
            keep_annotation=corpus.keep_annotation,
            feats=corpus.feats,
            encodings=_encodings(corpus),
            runs=runs[name],
        )
        for name, corpus in members.items()
    }
    diagnosed = {
        name: plans.DiagnoseCorpus(corpus.ignore, corpus.split_by, corpus.is_trainable)
        for name, corpus in members.items()
    }
    features = study.features
    return {
        ("pull", group): plans.PullPlan(pulled),
        ("convert", group): plans.ConvertPlan(study.seed, converted),
        **{
            ("parse", group, key): plans.ParsePlan(
                study.seed,
                parser.settings,
                [run for each in runs.values() for run in each if run.parser == key],
            )
            for key, parser in study.parsers.items()
        },
        ("tabulate", group): plans.TabulatePlan(
            study.seed, features.min_count, features.mfe_sample, study.labels.mark_missed_mwes, tabulated
        ),
        ("classify", group): plans.ClassifyPlan(study.seed, study.classifier, list(members)),
        ("diagnose", group): plans.DiagnosePlan(study.seed, study.classifier, study.diagnosis, diagnosed),
    }


def _encodings(corpus: CorpusEntry) -> list[str]:
    return [encoding for encoding in ALL_ENCODINGS if encoding in (ORIGINAL, *corpus.encodings)]


def _runs(study: Study, name: str, corpus: CorpusEntry) -> list[plans.Run]:
    runs = [
        plans.Run(name, _system_name(key, encoding, seed), key, encoding, seed)
        for key, parser in study.parsers.items()
        if study.trains(key, name, corpus)
        for encoding in _encodings(corpus)
        if parser.encodings is None or encoding in (ORIGINAL, *parser.encodings)
        for seed in range(1, parser.seeds + 1)
    ]
    systems = [*corpus.systems, *(run.system for run in runs)]
    if twice := [system for system in systems if systems.count(system) > 1]:
        raise LingblameError(f"params.yaml: the corpus {name} would have two systems named {twice[0]}")
    return runs


def _system_name(parser: str, encoding: str, seed: int) -> str:
    return parser + (f"_{encoding}" if encoding != ORIGINAL else "") + (f"_seed{seed}" if seed > 1 else "")


def _index_plan(study: Study) -> plans.IndexPlan:
    taggers = {language_code(key): key for key in study.taggers}
    used = {
        group: sorted({corpus.language for corpus in members.values()} & {*study.languages, *taggers})
        for group, members in study.groups.items()
    }
    languages = {}
    for code in sorted(set().union(*used.values())):
        entry = study.languages.get(code, LanguageEntry())
        # UniMorph serves only where UDLexicons has nothing, so it is not even fetched otherwise.
        unimorph = () if entry.udlexicons else entry.unimorph
        languages[code] = plans.IndexLanguage(
            entry.reference, entry.udlexicons, unimorph, entry.mfe, taggers.get(code)
        )
    return plans.IndexPlan(study.seed, study.features.mfe_sample, languages, used)


def _flatten(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flatten(item, (*keys, str(key)))
    else:
        yield ".".join(keys), value if isinstance(value, str) else json.dumps(value)
