import nbformat
from nbclient import NotebookClient

from support.workspace import ROOT


def test_the_notebook_runs_shows_its_results_and_writes_nothing(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    notebook = nbformat.read(ROOT / "docs/notebook.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path / "docs"}}).execute()
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    assert "Case=Dat" in shown[1]["text/html"]
    assert "morphology" in shown[2]["text/html"]
    assert "dep" in shown[-1]["text/plain"]
    assert not list((tmp_path / "docs").iterdir())
