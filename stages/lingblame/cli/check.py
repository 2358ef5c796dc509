"""The command `check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

REGRESSION = 3


def check(
    new: Annotated[Path, Argument(metavar="NEW", help="The new version's database, or its folder.")],
    against: Annotated[
        str, Option(metavar="OLD", help="The old version's database, its folder, or a git revision.")
    ],
    max_drop: Annotated[
        float, Option(metavar="POINTS", help="The drop to allow, in the score or a slice's own error rate.")
    ] = 0,
) -> None:
    """Exit with 3 if the score, a named hypothesis or any slice got significantly worse."""
    from lingblame.api import check as gate
    from lingblame.cli.terminal import warn
    from lingblame.wording import counted, visible

    verdict = gate.check(new, against, max_drop)
    warn(verdict.notes)
    for line in verdict.lines:
        print(visible(line))
    print(f"{counted(verdict.regressions, 'regression')}." if verdict.regressions else "No regression.")
    if verdict.regressions:
        raise Exit(REGRESSION)
