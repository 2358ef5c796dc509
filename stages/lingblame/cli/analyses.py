"""Commands that judge system outputs."""

# pathlib raises for a command that is too long for a name.
# ruff: noqa: PTH110
from collections.abc import Iterable, Sequence
from os.path import exists
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from lingblame.cli.terminal import Json, print_figures, warn
from lingblame.support.addressing import speaking_to
from lingblame.support.errors import LingblameError
from lingblame.tasks.registry import DEFAULT_TASK, TASKS, advice_on_logs

_MODELS = "a model to run: spacy:NAME, udpipe:FILE, hf:NAME, command:TEMPLATE or train:PARSER"
Task = Annotated[str, Option(help=f"One of {', '.join(TASKS)}.")]
Labels = Annotated[
    Literal["base", "full"] | None,
    Option(help="Judge relations without or with subtypes. By default base for UD, and full otherwise."),
]
Lenient = Annotated[bool, Option("--lenient", help="Count an output's broken sentences as wrong, and go on.")]
Options = Annotated[
    list[str] | None,
    Option("--option", metavar="KEY=VALUE", help="An option of the task; repeat for several."),
]


@speaking_to("command")
def analyze(
    gold: Annotated[
        list[Path] | None, Option(help="The gold file; for translation, each reference. Logs need none.")
    ] = None,
    system: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]PATH|MODEL",
            help=f"An output, or {_MODELS}. Repeat for several; those with one NAME are runs of one system.",
        ),
    ] = None,
    out: Annotated[Path | None, Option(help="The folder for results.duckdb and index.html.")] = None,
    task: Task = DEFAULT_TASK,
    language: Annotated[str | None, Option(help="Such as tr, tur or Turkish.")] = None,
    train: Annotated[
        list[Path] | None, Option(help="The systems' training data, to tell seen words from unseen.")
    ] = None,
    tokenizer: Annotated[
        str | None, Option(metavar="NAME|FILE", help="A tokenizer.json, or a Hugging Face name.")
    ] = None,
    columns: Annotated[
        list[Path] | None, Option(help="A table of your own columns; repeat for several.")
    ] = None,
    hypothesis: Annotated[
        list[str] | None,
        Option(metavar="NAME=WHERE", help="Test whether such words cost points; repeat for several."),
    ] = None,
    control: Annotated[
        list[str] | None, Option(help="What to adjust the hypotheses for; repeat for several.")
    ] = None,
    baseline: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=VALUE", help="Cost your column against this value, and not its easiest fifth."
        ),
    ] = None,
    reference: Annotated[
        list[Path] | None,
        Option(help="A treebank that gives frequencies and lexical features; repeat for several."),
    ] = None,
    lexicon: Annotated[Path | None, Option(help="A UDLexicons or UniMorph file.")] = None,
    tagger: Annotated[
        str | None, Option(help="udpipe, a model such as spacy:NAME, or a treebank to train one on.")
    ] = None,
    tagged: Annotated[
        list[Path] | None, Option(help="The text as another tool has tagged it, in CoNLL-U.")
    ] = None,
    source: Annotated[Path | None, Option(help="The text that was translated, line by line.")] = None,
    with_gold_tags: Annotated[
        list[str] | None,
        Option(metavar="NAME=PATH", help="What the system of this name makes from gold tags."),
    ] = None,
    no_experiments: Annotated[
        bool, Option("--no-experiments", help="Run each model once, and measure no gains.")
    ] = False,
    labels: Labels = None,
    lenient: Lenient = False,
    option: Options = None,
    classifier: Annotated[
        bool,
        Option(
            "--classifier", help="Also ask whether a random forest can predict the errors from morphology."
        ),
    ] = False,
    thorough: Annotated[
        bool,
        Option("--thorough", help="Run the classifier, with p-values for its gains and held-out importance."),
    ] = False,
    no_report: Annotated[bool, Option("--no-report", help="Write only the database.")] = False,
) -> None:
    """Find what is behind the errors of one or more systems, and write a database and a report."""
    from lingblame.api.analyze import analyze
    from lingblame.api.naming import Runs, name_systems
    from lingblame.cli.summary import print_summary
    from lingblame.systems.registry import is_live

    if control and not hypothesis:
        raise LingblameError("--control goes with --hypothesis")
    # A file or a command that holds an equals sign is not NAME=PATH.
    pairs = [each for each in system or () if "=" in each[1:] and not (exists(each) or is_live(each))]
    named, on_gold_tags = (
        {name: Runs(*paths) for name, paths in _by_name(map(_split_before_path, each)).items()}
        for each in (pairs, with_gold_tags or ())
    )
    tests = _once_each(hypothesis, "two hypotheses are named")
    results = analyze(
        gold,
        {
            **name_systems(
                [each for each in system or () if each not in pairs],
                list(named),
                next(iter(gold or ()), None),
            ),
            **named,
        },
        out,
        task=task,
        language=language,
        train=train,
        columns=columns,
        tokenizer=tokenizer,
        hypotheses={name: {"where": where, "control": control or ()} for name, where in tests.items()},
        baselines=_once_each(baseline, "two baselines are given for"),
        reference=reference or (),
        lexicon=lexicon,
        tagger=tagger,
        tagged=tagged,
        source=source,
        with_gold_tags=on_gold_tags,
        options=_options(option, labels, lenient),
        experiments=not no_experiments,
        classifier=classifier,
        thorough=thorough,
        report=not no_report,
    )
    print_summary(results)
    if out:
        print(
            *([] if no_report else [f"Report:   {out / 'index.html'}"]),
            f"Database: {out / 'results.duckdb'}",
            sep="\n",
        )


def score(
    gold: Annotated[Path, Argument(help="The gold file.")],
    system: Annotated[
        str | None, Argument(help=f"The output, unless gold holds the systems too; or {_MODELS}.")
    ] = None,
    task: Task = DEFAULT_TASK,
    as_json: Json = False,
    more_gold: Annotated[
        list[Path] | None, Option("--gold", help="A further reference, for translation.")
    ] = None,
    train: Annotated[list[Path] | None, Option(help="The training data for train:PARSER.")] = None,
    labels: Labels = None,
    lenient: Lenient = False,
    option: Options = None,
) -> None:
    """Print the task's scores, and how many tokens are labelled and wrong."""
    from lingblame.api.naming import name_systems
    from lingblame.core.corpus import concatenate
    from lingblame.formats.given import file_input
    from lingblame.systems.registry import is_live, open_system
    from lingblame.tasks.registry import task_named

    kind = task_named(task)
    options = kind.options_from(_options(option, labels, lenient))
    golds = [file_input(path, "gold") for path in (gold, *(more_gold or ()))]
    named = name_systems([system] if system else [])
    outputs = [file_input(path, "system", name) for name, path in named.items() if not is_live(path)]
    with advice_on_logs(task, gold):
        kind.check_counts(len(golds), len(named))
    if train and not (is_live(system) and str(system).startswith("train:")):
        raise LingblameError("--train goes with a system train:PARSER")
    with advice_on_logs(task, gold, system):
        words = kind.read_gold(golds, outputs, options)
    kind, options = kind.fitted_to(words, options)
    if kind.check_gold:
        kind.check_gold(words, options)
    if is_live(system):
        parts = [kind.read_train(file_input(path, "train"), options) for path in train or ()]
        data = concatenate(parts) if parts else None
        outputs = [
            open_system(
                system, next(iter(named)), task, words, data, lenient=options.lenient, options=options
            ).output(words)
        ]
    found = {
        str(each.system): kind.evaluate(words, each, options)
        for each in outputs or kind.outputs_in(words, golds[0])
    }
    warn(dict.fromkeys(note.text for evaluation in found.values() for note in evaluation.notes))
    figures = {name: kind.summary(evaluation) for name, evaluation in found.items()}
    print_figures(next(iter(figures.values())) if len(figures) == 1 else figures, as_json=as_json, decimals=2)


def _options(pairs: Sequence[str] | None, labels: str | None, lenient: bool) -> dict[str, Any]:
    """A key that is repeated makes a list."""
    values = _by_name((key.replace("-", "_"), value) for key, value in map(_split, pairs or ()))
    flags = {key: value for key, value in {"labels": labels, "lenient": lenient}.items() if value}
    return {key: each[0] if len(each) == 1 else each for key, each in values.items()} | flags


def _by_name(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for name, value in pairs:
        named.setdefault(name, []).append(value)
    return named


def _once_each(pairs: Sequence[str] | None, fault: str) -> dict[str, str]:
    named = _by_name(map(_split, pairs or ()))
    if twice := [name for name, values in named.items() if len(values) > 1]:
        raise LingblameError(f"{fault} {twice[0]}")
    return {name: value for name, (value,) in named.items()}


def _split_before_path(pair: str) -> tuple[str, str]:
    """Both the name and the path may hold equals signs, as in `lr=0.1=runs/lr=0.1/out.conllu`."""
    from lingblame.systems.registry import is_live

    cuts = ((pair[:index], pair[index + 1 :]) for index, each in enumerate(pair) if index and each == "=")
    return next((cut for cut in cuts if exists(cut[1]) or is_live(cut[1])), None) or _split(pair)


def _split(pair: str) -> tuple[str, str]:
    name, sign, value = pair.partition("=")
    if not (name and sign):
        raise LingblameError(f"expected a name, an equals sign and a value, but found {pair!r}")
    return name, value
