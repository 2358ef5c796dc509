"""The papers' studies, and the modules through which each takes part. Those are loaded when they are needed.

    analyses  `OF_CORPUS` and `OF_STUDY`: what it asks of each corpus, and of a whole study
    report    its sections, and its part of the first screen, as `report.reader.PaperReport` says
    presets   `PRESETS`: its studies for `lingblame init`, by name

Its tables are defined in `schema.sql`, and the queries of its sections in `queries.sql`.
"""

from importlib import import_module
from importlib.resources import files
from types import ModuleType

PAPERS = ("lingblame.papers.bollmann2021", "lingblame.papers.rehbein2017")


def paper_modules(name: str) -> list[ModuleType]:
    return [import_module(f"{paper}.{name}") for paper in PAPERS]


def paper_scripts(name: str) -> list[str]:
    return [files(paper).joinpath(name).read_text(encoding="utf-8") for paper in PAPERS]
