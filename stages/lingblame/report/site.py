"""The report as a folder of files that open without a server or a network."""

from pathlib import Path

from lingblame.report import pages
from lingblame.report.reader import open_reader
from lingblame.report.render import Site, all_exports, write_files
from lingblame.store.database import Database


def write_site(results: Database, folder: Path, *, draw: bool = False) -> None:
    """Write `index.html`, and whatever it needs into `site/` beside it.

    Without `draw`, no figure is written as SVG and PDF, which saves starting Vega.
    """
    with open_reader(results) as reader:
        site = Site(reader, folder, draws=draw)
        if len(reader.corpora) != 1:
            site.write_page(pages.study_page(reader))
        for corpus in reader.corpora:
            site.write_page(pages.corpus_page(reader, corpus))
            outputs = reader.rows("outputs", corpus)
            for output in outputs if len(outputs) > 1 else []:
                site.write_page(pages.output_page(reader, output))
            site.write_examples(corpus)
        site.write_assets()


def write_exports(
    results: Database, folder: Path, corpus: str | None = None, system: str | None = None
) -> int:
    """Write every figure and table of one page, and return the number of files."""
    with open_reader(results) as reader:
        exports = all_exports(pages.page_named(reader, corpus, system), reader)
    write_files(folder, exports)
    return len(exports)
