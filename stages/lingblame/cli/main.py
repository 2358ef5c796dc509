"""The `lingblame` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import io
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from lingblame.cli import analyses, queries, studies, treebanks
from lingblame.support.errors import LingblameError
from lingblame.support.workers import collect_rarely

app = typer.Typer(
    help="Find out why an NLP system fails: through morphology, or through the annotation scheme.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_LIST_OPTIONS = {"--system", "--reference", "--gold", "--train", "--tagged", "--columns"}


class _ListOptions(TyperCommand):
    """Lets `--system` and its like take several files at once, as a shell's `*.conllu` gives them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        for argument in args:
            if _LIST_OPTIONS.intersection(spelt_out[-2:-1]) and not argument.startswith("-"):
                spelt_out.append(spelt_out[-2])
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


app.command(cls=_ListOptions)(analyses.analyze)
for command in (analyses.score, queries.check, treebanks.convert, treebanks.measure, treebanks.parse):
    app.command()(command)
app.command()(treebanks.pairs)
app.command()(studies.init)
app.command()(queries.sql)
app.command()(queries.export)
app.command(hidden=True)(studies.stage)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"lingblame {version('lingblame')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    collect_rarely()
    # Parallel work goes to processes. Threads inside them would only compete, and reorder sums.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    """Ends with SystemExit, which holds the message of a fault that the user can mend."""
    try:
        app(arguments, prog_name="lingblame")
    except LingblameError as error:
        sys.exit(f"lingblame: error: {error}")
    except OSError as fault:
        sys.exit(
            f"lingblame: error: {fault.filename}: {fault.strerror}"
            if fault.filename
            else f"lingblame: error: {fault}"
        )
