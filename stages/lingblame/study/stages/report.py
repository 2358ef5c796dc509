"""Stage `report`: the pages, and the metrics and plots that DVC shows."""

import shutil
import tempfile
from pathlib import Path

from lingblame.study.workspace import Plans, Workspace
from lingblame.support.files import DRAFT, move_into_place


def plans(study: object) -> Plans[None]:
    return {(): None}


def run(workspace: Workspace) -> None:
    from lingblame.report.metrics import write_metrics, write_plots
    from lingblame.report.site import write_site
    from lingblame.store.database import DATABASE_FILE, Database

    with tempfile.TemporaryDirectory(prefix=DRAFT, dir=workspace.database.parent) as scratch:
        # A copy, since a notebook that has the database open for writing locks it.
        results = Database(shutil.copyfile(workspace.database, Path(scratch, DATABASE_FILE)))
        draft = Path(scratch, "reports")
        draft.mkdir()
        with results.connect():
            write_site(results, draft, draw=True)
            write_metrics(results, draft / "metrics.json")
            write_plots(results, draft / "plots")
        workspace.reports.mkdir(exist_ok=True)
        for output in draft.iterdir():
            move_into_place(output, workspace.reports / output.name)
