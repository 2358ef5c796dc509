"""The report as a folder of files that open without a server or a network."""

from pathlib import Path

from lingblame.report import pages
from lingblame.report.addresses import examples_script
from lingblame.report.examples import pack_corpus
from lingblame.report.reader import open_reader
from lingblame.report.render import write_assets, write_page, write_script
from lingblame.store.database import Database


def write_site(results: Database, folder: Path) -> None:
    """Write `index.html`, and whatever it needs into `site/` beside it."""
    write_assets(folder)
    with open_reader(results) as reader:
        if len(reader.corpora) != 1:
            write_page(pages.study_page(reader), folder)
        for corpus in reader.corpora:
            write_page(pages.corpus_page(reader, corpus), folder)
            outputs = reader.rows("outputs", corpus)
            for output in outputs if len(outputs) > 1 else []:
                write_page(pages.output_page(reader, output), folder)
            write_script(folder / examples_script(corpus), "examples.receive", pack_corpus(reader, corpus))
