"""Commands on DVC workspaces."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to make a workspace of.")],
    study: Annotated[
        str, Option(help="quickstart, bollmann2021, rehbein2017, rehbein2017-extended or ud.")
    ] = "quickstart",
    only: Annotated[
        list[str] | None, Option(metavar="CORPUS", help="Keep only these corpora or groups.")
    ] = None,
    # Takes `b` and `c` of `--only a b c`.
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    mirror_only: Annotated[
        bool, Option("--mirror-only", help="Keep only what LINGBLAME_MIRROR holds.")
    ] = False,
) -> None:
    """Make a git and DVC workspace from a preset, ready for `dvc repro`."""
    from lingblame.cli.terminal import warn
    from lingblame.study.initialise import initialise

    if more and not only:
        raise BadParameter(f"unexpected argument {more[0]}")
    warn(initialise(folder, study, [*(only or ()), *(more or ())], mirror_only=mirror_only))
    print(f"Made a workspace in {folder}. Look over its params.yaml, and run `dvc repro` there.")


def stage(name: str, keys: Annotated[list[str] | None, Argument()] = None) -> None:
    """Run one stage of dvc.yaml in the current folder."""
    from lingblame.study.stages.registry import run_stage
    from lingblame.study.workspace import Workspace

    run_stage(Workspace(Path()), name, *(keys or ()))
