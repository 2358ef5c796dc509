"""Commands on DVC workspaces."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to make a workspace of.")],
    study: Annotated[
        str | None,
        Option(help="quickstart (the default), bollmann2021, rehbein2017, rehbein2017-extended, ud or sud."),
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="CORPUS", help="Keep only these corpora or groups.")
    ] = None,
    # Takes `b` and `c` of `--only a b c`.
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    mirror_only: Annotated[
        bool, Option("--mirror-only", help="Keep only what LINGBLAME_MIRROR holds.")
    ] = False,
    upgrade: Annotated[
        bool, Option("--upgrade", help="Update the dvc.yaml and params.yaml of an earlier lingblame.")
    ] = False,
) -> None:
    """Make a git and DVC workspace from a preset, ready for `dvc repro`."""
    from lingblame.cli.terminal import warn
    from lingblame.study.initialise import initialise, upgrade_workspace

    if more and not only:
        raise BadParameter(f"unexpected argument {more[0]}")
    if upgrade:
        if study or only or mirror_only:
            raise BadParameter("--upgrade keeps the workspace's own study, so it takes no other option")
        changed, notes = upgrade_workspace(folder)
        warn(notes)
        done = f"Wrote {', '.join(changed)}. Run `dvc repro` in the workspace, and commit the changes."
        print(done if changed else "The workspace is up to date.")
        return
    warn(initialise(folder, study or "quickstart", [*(only or ()), *(more or ())], mirror_only=mirror_only))
    print(f"Made a workspace in {folder}. Look over its params.yaml, and run `dvc repro` there.")


def stage(name: str, keys: Annotated[list[str] | None, Argument()] = None) -> None:
    """Run one stage of dvc.yaml in the current folder."""
    from lingblame.cli.terminal import warn
    from lingblame.study.stages.registry import require_current_pipeline, run_stage
    from lingblame.study.workspace import Workspace
    from lingblame.support.addressing import addressed, speaking_to

    workspace = Workspace(Path())
    require_current_pipeline(workspace)
    with speaking_to("study"):
        warn(map(addressed, run_stage(workspace, name, *(keys or ()))))
