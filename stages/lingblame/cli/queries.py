"""Commands on finished databases."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from lingblame.support.errors import LingblameError


def sql(
    query: Annotated[str, Argument(help='Such as "FROM scores".')],
    db: Annotated[Path, Option(help="The database, or the folder that analyze wrote.")] = Path(
        "data/results.duckdb"
    ),
    style: Annotated[Literal["table", "csv", "json", "latex"], Option("--format")] = "table",
) -> None:
    """Run a query on the results. The database is opened for reading only."""
    from lingblame.cli.terminal import format_table
    from lingblame.report.text_tables import to_csv, to_json, to_latex
    from lingblame.store.database import Database

    with Database(db).connect() as connection:
        relation = connection.sql(query)
        if relation is None:
            return
        columns, rows = relation.columns, relation.fetchall()
    if style == "json" and len(set(columns)) < len(columns):
        raise LingblameError(
            "two columns of the result have one name, which JSON cannot hold; rename one with AS"
        )
    formats = {"table": format_table, "csv": to_csv, "json": to_json, "latex": to_latex}
    print(formats[style](columns, rows), end="")


def export(
    out: Annotated[Path, Option(help="The folder for the files.")],
    db: Annotated[Path, Option(help="The database, or the folder that analyze wrote.")] = Path(
        "data/results.duckdb"
    ),
    corpus: Annotated[str | None, Option(help="Take this corpus's page, and not the first.")] = None,
    system: Annotated[str | None, Option(help="Take this system's page.")] = None,
    width: Annotated[
        Literal["column", "page"], Option(help="An ACL paper's column (7.7 cm) or text width (16 cm).")
    ] = "page",
    everything: Annotated[
        bool,
        Option("--all", help="Every figure and table of the page, and figures as SVG and Vega-Lite too."),
    ] = False,
) -> None:
    """Write the tables, figures and methods paragraph that a paper needs."""
    from lingblame.report.exports import write_exports
    from lingblame.store.database import Database

    names = write_exports(Database(db), out, corpus, system, width, everything=everything)
    print(f"{len(names)} files are in {out}" + f": {', '.join(names)}" * (not everything))


REGRESSION = 3


def check(
    new: Annotated[Path, Argument(metavar="NEW", help="The new version's database, or its folder.")],
    against: Annotated[
        str, Option(metavar="OLD", help="The old version's database, its folder, or a git revision.")
    ],
    max_drop: Annotated[
        float, Option(metavar="POINTS", help="The drop to allow, in the score or a slice's own error rate.")
    ] = 0,
    strict: Annotated[
        bool, Option("--strict", help="Compare the outputs as they are, with no allowance for training luck.")
    ] = False,
) -> None:
    """Exit with 3 if answers were lost, or the score, a hypothesis or a slice got significantly worse."""
    from lingblame.api import check as gate
    from lingblame.cli.terminal import warn
    from lingblame.support.wording import counted, visible

    verdict = gate.check(new, against, max_drop, strict=strict)
    warn(verdict.notes)
    for line in verdict.lines:
        print(visible(line))
    failed = counted(verdict.regressions, "regression") if verdict.regressions else "No regression"
    print(f"{failed}; {counted(verdict.warnings, 'warning')}." if verdict.warnings else f"{failed}.")
    if verdict.regressions:
        raise Exit(REGRESSION)
