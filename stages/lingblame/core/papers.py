"""The papers' studies, and the files through which each takes part. Those are loaded when they are needed.

    analyses    `OF_CORPUS` and `OF_STUDY`: what it asks of each corpus, and of a whole study
    classifier  `analyse`: what it asks of a corpus when `analyze` is given `--classifier`
    report      its sections, and its part of the first screen, as `report.reader.PaperReport` says
    presets     `PRESETS`: its studies for `lingblame init`, by name
    systems     `TRAINABLE`: for each `train:NAME`, from training data, the seed and the run to a model

Its tables are defined in `schema.sql`, the queries of its sections in `queries.sql`, and its figures for DVC
in `metrics.sql`. A paper need not have every file. One whose tables exist only on request says in
`ON_REQUEST` how to ask for them, and in `CHARTS` how the names of its charts begin.
"""

from collections.abc import Iterable
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from types import ModuleType

PAPERS = ("lingblame.papers.bollmann2021", "lingblame.papers.rehbein2017")


def paper_modules(name: str, papers: Iterable[str] = PAPERS) -> list[ModuleType]:
    return [import_module(f"{paper}.{name}") for paper in papers if find_spec(f"{paper}.{name}")]


def paper_scripts(name: str, papers: Iterable[str] = PAPERS) -> list[str]:
    paths = (files(paper) / name for paper in papers)
    return [path.read_text(encoding="utf-8") for path in paths if path.is_file()]


def draws_chart(paper: str, name: str) -> bool:
    return name.startswith(getattr(import_module(paper), "CHARTS", ()))
