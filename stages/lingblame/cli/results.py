"""Commands that judge system outputs and query results."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from lingblame.errors import LingblameError

Task = Annotated[
    Literal["udp", "sem", "vmwe", "mt"], Option(help="Parsing, semantic roles, verbal MWEs or translation.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def analyze(
    gold: Annotated[Path, Option(help="The gold file; for mt, the tags.")],
    system: Annotated[
        list[str], Option(metavar="[NAME=]PATH", help="An output; repeat for several. For mt, the text.")
    ],
    out: Annotated[Path, Option(help="The folder for results.duckdb and index.html.")],
    task: Task = "udp",
    language: Annotated[str | None, Option(help="Such as tr, tur or Turkish.")] = None,
    reference: Annotated[
        list[Path] | None,
        Option(help="A treebank that gives frequencies and lexical features; repeat for several."),
    ] = None,
    lexicon: Annotated[Path | None, Option(help="A UDLexicons or UniMorph file.")] = None,
    tagger: Annotated[Path | None, Option(help="A UDPipe model, or a treebank to train one on.")] = None,
    thorough: Annotated[
        bool, Option("--thorough", help="Add p-values for the corrected gains, and held-out importance.")
    ] = False,
) -> None:
    """Find what predicts the errors of one or more systems, and write a database and a report."""
    from lingblame.cli.summary import print_summary
    from lingblame.pipeline.analyze import analyze, name_systems

    # A file whose own name has an equals sign is a path, not NAME=PATH.
    pairs = [each.split("=", 1) for each in system if "=" in each[1:] and not Path(each).exists()]
    names = [name for name, _ in pairs]
    if twice := [name for name in names if names.count(name) > 1]:
        raise LingblameError(f"two systems are named {twice[0]}")
    unnamed = [each for each in system if each.split("=", 1) not in pairs]
    systems = {**name_systems(unnamed, names), **dict(pairs)}
    results = analyze(
        gold,
        systems,
        out,
        task=task,
        language=language,
        reference=reference or (),
        lexicon=lexicon,
        tagger=tagger,
        thorough=thorough,
    )
    print_summary(results, out)


def score(
    gold: Annotated[Path, Argument(help="The gold file; for mt, the tags.")],
    system: Annotated[Path, Argument(help="The output; for mt, the text.")],
    task: Task = "udp",
    as_json: Json = False,
) -> None:
    """Print the task's scores, and how many tokens are labelled and wrong."""
    from lingblame.cli.terminal import print_figures, warn
    from lingblame.formats.text import read_text
    from lingblame.tasks.evaluation import Rules
    from lingblame.tasks.registry import task_module

    module, truth, output = task_module(task), read_text(gold), read_text(system)
    evaluation = module.evaluate(module.read_gold(truth, [output]), output, Rules())
    warn(evaluation.notes)
    print_figures(evaluation.summary(), as_json=as_json, decimals=2)


def sql(
    query: Annotated[str, Argument(help='Such as "FROM scores".')],
    db: Annotated[Path, Option(help="The database, or the folder that analyze wrote.")] = Path(
        "data/results.duckdb"
    ),
    style: Annotated[Literal["table", "csv", "json", "latex"], Option("--format")] = "table",
) -> None:
    """Run a query on the results. The database is opened for reading only."""
    from lingblame.cli.terminal import format_table
    from lingblame.report import export
    from lingblame.store.results import Results, connect

    with connect(Results(db).path) as connection:
        relation = connection.sql(query)
        if relation is None:
            return
        columns, rows = relation.columns, relation.fetchall()
    if style == "json" and len(set(columns)) < len(columns):
        raise LingblameError(
            "two columns of the result have one name, which JSON cannot hold; rename one with AS"
        )
    formats = {"table": format_table, "csv": export.to_csv, "json": export.to_json, "latex": export.to_latex}
    print(formats[style](columns, rows), end="")
