"""A page's figures and tables as files that go into a paper."""

import json
import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path

from lingblame.core.papers import paper_scripts
from lingblame.report import latex, pages, paper
from lingblame.report.document import Page
from lingblame.report.latex import Width
from lingblame.report.reader import open_reader
from lingblame.report.tables import FormattedTable, formatted
from lingblame.report.vega import Printed
from lingblame.store.database import Database
from lingblame.support.files import atomic_write
from lingblame.support.wording import visible


def write_exports(
    results: Database,
    folder: Path,
    corpus: str | None = None,
    system: str | None = None,
    width: Width = "page",
    *,
    everything: bool = False,
) -> list[str]:
    """Write what a paper needs of one page, or everything on it, and return the files' names."""
    with open_reader(results) as reader:
        whole = pages.page_named(reader, corpus, system)
        page = whole if everything else whole.first_screen
        if corpus is None and len(reader.corpora) == 1:
            (corpus,) = reader.corpora
        own = paper.tables(reader, corpus, system) if corpus else []
        tables = [formatted(table, reader) for table in (*page.tables, *own)]
        methods = f"% {page.stamp}\n{paper.methods(reader, corpus)}"
    prefix = re.sub("[^A-Za-z0-9]+", "-", folder.resolve().name)
    references = files("lingblame.report").joinpath("templates", "references.bib").read_text(encoding="utf-8")
    contents: dict[str, str | bytes] = {
        "methods.tex": methods,
        "references.bib": "\n".join([references, *paper_scripts("references.bib")]),
        **table_files(tables, page, width, prefix),
    }
    for each in printed_figures(page, width):
        name = each.figure.name
        contents[f"{name}.pdf"] = each.pdf
        contents[f"{name}-figure.tex"] = f"% {page.stamp}\n" + latex.figure_float(
            name, f"{prefix}:{name}", visible(each.caption), each.width
        )
        contents |= figure_files(each, drawn=True) if everything else {}
    for name, content in contents.items():
        with atomic_write(folder / name) as path:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return sorted(contents)


def printed_figures(page: Page, width: Width = "page") -> list[Printed]:
    return [Printed(figure, page.subject, page.stamp, width) for figure in page.figures]


def table_files(
    tables: Iterable[FormattedTable], page: Page, width: Width = "page", prefix: str = "exports"
) -> dict[str, str]:
    """`prefix` starts each label."""
    contents = {}
    for each in tables:
        name = each.table.name
        intervals = " Brackets hold 95% intervals." * each.has_intervals
        caption = visible(f"{each.table.title}: {page.subject}. {each.table.caption}".strip() + intervals)
        columns = [latex.Column(own.heading, own.cells, own.style == "number") for own in each.columns]
        contents[f"{name}.csv"] = each.csv
        floats = latex.table_floats(columns, f"{prefix}:{name}", caption, width)
        contents[f"{name}.tex"] = f"% {page.stamp}\n{floats}"
    return contents


def figure_files(printed: Printed, *, drawn: bool) -> Mapping[str, str]:
    """Unless it is `drawn`, there is no SVG, which saves starting Vega."""
    name, spec = printed.figure.name, json.dumps(printed.spec, ensure_ascii=False, allow_nan=False)
    return {f"{name}.vl.json": spec} | ({f"{name}.svg": printed.svg} if drawn else {})
