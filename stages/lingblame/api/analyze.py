"""The quick analysis: one corpus, through the same steps as a study's stages, in memory."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from lingblame.analysis.context import StudyView
from lingblame.analysis.gold import read_gold
from lingblame.analysis.settings import CorpusSettings, DiagnosisSettings, Hypothesis
from lingblame.analysis.summarise import summarise
from lingblame.api.naming import Runs, System, corpus_name, name_systems
from lingblame.api.results import Results
from lingblame.api.steps import analyse_corpus
from lingblame.api.tabulating import run_and_tabulate
from lingblame.experiments.rewrites import Rewrites
from lingblame.features.frequency import is_wordfreq, wordfreq_input
from lingblame.features.language import build_language
from lingblame.features.language_codes import UNKNOWN, language_code, language_name
from lingblame.formats.given import File, Given, as_input, file_input, several
from lingblame.formats.inputs import Input
from lingblame.formats.lexicons import lexicon_kind
from lingblame.formats.text import read_bytes
from lingblame.sources.tokenizers import tokenizer_input
from lingblame.store.build import Builder, new_database
from lingblame.store.database import DATABASE_FILE, write_log
from lingblame.store.provenance import provenance_tables
from lingblame.study.model import Settings
from lingblame.study.params import validated
from lingblame.support.addressing import speaking_to
from lingblame.support.errors import LingblameError
from lingblame.support.publishing import publishing
from lingblame.systems.registry import JUDGED, is_live
from lingblame.systems.taggers import open_tagger
from lingblame.tasks.registry import DEFAULT_TASK, advice_on_logs, task_named


@speaking_to("python")
def analyze(
    gold: "Given | Sequence[Given] | None" = None,
    systems: "System | Sequence[System] | Mapping[str, System] | None" = None,
    out: File | None = None,
    *,
    task: str = DEFAULT_TASK,
    language: str | None = None,
    train: "Given | Sequence[Given] | None" = None,
    columns: "Given | Sequence[Given] | None" = None,
    tokenizer: File | None = None,
    hypotheses: Mapping[str, str | Mapping[str, Any]] | None = None,
    baselines: Mapping[str, Any] | None = None,
    reference: "Given | Sequence[Given]" = (),
    lexicon: File | None = None,
    tagger: "File | Callable[..., Any] | None" = None,
    tagged: "Given | Sequence[Given] | None" = None,
    source: "Given | None" = None,
    with_gold_tags: "Mapping[str, Given | Runs] | None" = None,
    labels: str | None = None,
    lenient: bool = False,
    options: Mapping[str, Any] | None = None,
    experiments: bool | Rewrites = True,
    classifier: bool = False,
    thorough: bool = False,
    report: bool = True,
) -> Results:
    """Analyse system outputs against gold. Each is a path, an open text file, a frame or conllu's sentences.

    A system may also be a model to run: a string such as `spacy:NAME`, a pipeline, or a callable.
    It is named after its file or model, unless `systems` maps names to systems. `Runs` holds several
    training runs of one system. With `out`, `results.duckdb` is written into that folder, and `index.html`
    too unless `report` is false. Without it, nothing is written. docs/reference.md describes the rest.
    """
    _require(str | PathLike, "a path", out=out, tokenizer=tokenizer, lexicon=lexicon)
    _require(str | PathLike | Callable, "a path or a model", tagger=tagger)
    _require(str, "a string", task=task, language=language, labels=labels)
    _require(Mapping, "a dict", options=options, with_gold_tags=with_gold_tags)
    _require(Mapping, "a dict", hypotheses=hypotheses, baselines=baselines)
    _require(bool | Mapping, "True, False or a dict", experiments=experiments)
    kind, golds = task_named(task), several(gold)
    named = (
        dict(systems)
        if isinstance(systems, Mapping)
        else name_systems(_several_systems(systems, task), gold=next(iter(golds), None))
    )
    runs = [run for given in named.values() for run in _runs(given)]
    with advice_on_logs(task, *golds, *runs):
        kind.check_counts(len(golds), len(named))
    if not golds and all(map(is_live, runs)):
        raise LingblameError("give gold, with the texts that the model should answer and their labels")
    if not all(name and isinstance(name, str) for name in named):
        raise LingblameError("a system's name must be text, and not empty")
    if kind.tags == "gold" and (tagger or tagged is not None):
        raise LingblameError(
            f"the task {task} takes its features from the gold file, so a tagger would not be used"
        )
    models = {system: _runs(given) for system, given in named.items() if is_live(_runs(given)[0])}
    code = language_code(language) if language else UNKNOWN
    chosen = {
        **(options or {}),
        **({"labels": labels} if labels else {}),
        **({"lenient": True} if lenient else {}),
    }
    settings = Settings(diagnosis=DiagnosisSettings(thorough=thorough))
    tests = validated(dict[str, Hypothesis], hypotheses or {}, "hypotheses")
    name, features = corpus_name(golds[0]) if golds else task, settings.features
    levels = {str(column): str(value) for column, value in (baselines or {}).items()}
    own = CorpusSettings(
        task,
        code,
        language_name(code),
        settings.seed,
        features.min_count,
        features.mfe_sample,
        chosen,
        baselines=levels,
    )
    about = {
        "task": task,
        "language": code,
        **({"baselines": levels} if levels else {}),
        **kind.options_from(chosen).model_dump(mode="json", exclude_none=True),
    }
    about["hypotheses"] = {key: test.model_dump(mode="json") for key, test in tests.items()}

    def fill(database: Builder) -> None:
        inputs = [
            *_inputs(gold=golds, train=train, columns=columns, tagged=tagged, source=source),
            *_outputs({key: named[key] for key in named if key not in models}, "system"),
            *_outputs(with_gold_tags or {}, "with_gold_tags"),
            *([tokenizer_input(tokenizer)] if tokenizer else []),
        ]
        known = build_language([*_references(reference, code), *_lexicons(lexicon)], own.seed, own.mfe_sample)
        with open_tagger(tagger, code) as tool, advice_on_logs(task, *golds, *runs):
            read = read_gold(own, inputs, known, tool)
            corpus, tables = run_and_tabulate(
                name, own, read, known, inputs, models, {}, experiments=experiments
            )

        def load(builder: Builder) -> None:
            builder.add(tables, corpus=name)

        load(database)
        found = analyse_corpus(
            corpus, load, settings.diagnosis, settings.seed, tests, classifier=classifier or thorough
        )
        database.add(found, corpus=name)
        database.add(summarise(StudyView(database.query, settings.diagnosis, settings.seed)))
        database.add(
            provenance_tables(
                {**settings.model_dump(mode="json", exclude_none=True), "corpora": {name: about}}
            )
        )
        database.address()

    if out is None:
        builder = Builder()
        fill(builder)
        return Results(builder.finish())
    with publishing(
        Path(out), [DATABASE_FILE, *(["index.html", "metrics.json", "site/"] if report else [])]
    ) as draft:
        with new_database(draft / DATABASE_FILE) as builder:
            fill(builder)
            if report:
                _write_report(Results(builder.finish()), draft)
        write_log(Path(out, DATABASE_FILE)).unlink(missing_ok=True)
    return Results(out)


def _require(kind: Any, expected: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None and not isinstance(value, kind):
            raise LingblameError(f"{name}: expected {expected}, but found {type(value).__name__}")


def _write_report(results: Results, folder: Path) -> None:
    from lingblame.report.metrics import write_metrics
    from lingblame.report.site import write_site

    write_site(results, folder)
    write_metrics(results, folder / "metrics.json")


def _several_systems(systems: Any, task: str) -> list[Any]:
    """`several` would take the names of models for sentences, which in other tasks they may be."""
    has_model = (
        (task in JUDGED or task_named(task).words_of or task_named(task).ask_model)
        and isinstance(systems, list | tuple)
        and any(map(is_live, systems))
    )
    return list(systems) if has_model else several(systems)


def _inputs(**by_role: Any) -> Iterator[Input]:
    return (as_input(each, role) for role, given in by_role.items() for each in several(given))


def _outputs(named: Mapping[str, Any], role: str) -> Iterator[Input]:
    for system, given in named.items():
        yield from (as_input(output, role, system) for output in _runs(given))


def _runs(given: Any) -> Sequence[Any]:
    return given.outputs if isinstance(given, Runs) else [given]


def _references(given: Any, language: str) -> list[Input]:
    named = given if isinstance(given, list | tuple) else [given]
    others = [each for each in named if not (isinstance(each, str | PathLike) and is_wordfreq(each))]
    if len(others) == len(named):
        return list(_inputs(reference=given))
    return [*_inputs(reference=others), wordfreq_input(language)]


def _lexicons(file: File | None) -> list[Input]:
    if not file:
        return []
    found = file_input(file, "lexicon")
    return [file_input(file, lexicon_kind(read_bytes(found.path, found.name), found.name))]
