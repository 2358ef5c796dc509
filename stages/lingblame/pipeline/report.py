"""Stage `report`: the pages, and the metrics and plots that DVC shows."""

import shutil
import tempfile
from pathlib import Path

from lingblame.files import move_into_place
from lingblame.pipeline.workspace import Workspace
from lingblame.report.metrics import write_metrics, write_plots
from lingblame.report.site import write_site
from lingblame.store.results import Results


def run(workspace: Workspace) -> None:
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=workspace.database.parent) as scratch:
        # A copy, since a notebook that has the database open for writing locks it.
        results = Results(shutil.copyfile(workspace.database, Path(scratch, "results.duckdb")))
        draft = Path(scratch, "reports")
        draft.mkdir()
        write_site(results, draft)
        write_metrics(results, draft / "metrics.json")
        write_plots(results, draft / "plots")
        workspace.reports.mkdir(exist_ok=True)
        for output in draft.iterdir():
            move_into_place(output, workspace.reports / output.name)
