"""The report as a folder of files that open without a server or a network."""

from pathlib import Path

from lingblame.report import pages
from lingblame.report.charts import Spec
from lingblame.report.reader import Reader, open_reader
from lingblame.report.render import Site, all_exports, write_files
from lingblame.store.database import Database
from lingblame.support.workers import fan_out, worker_count

Conditions = dict[str, list[str]]
"""For each corpus, those behind the links of the first page."""

# Fewer would not repay the start of a process.
_OUTPUTS_A_WORKER = 40


def write_site(results: Database, folder: Path, *, draw: bool = False) -> None:
    """Write `index.html`, and whatever it needs into `site/` beside it.

    Without `draw`, no figure is written as SVG and PDF, which saves starting Vega.
    """
    with open_reader(results) as reader:
        site = Site(reader, folder, draws=draw)
        if len(reader.corpora) != 1:
            site.write_page(pages.study_page(reader))
        most = min(len(reader.corpora), len(reader.rows("outputs")) // _OUTPUTS_A_WORKER)
        workers = min(most, worker_count()) if most > 1 else 1
        conditions = {corpus: reader.conditions_of(corpus) for corpus in reader.corpora}
        if workers < 2 or results.path is None:
            _write_corpora(site, reader, conditions)
        else:
            largest = sorted(
                conditions, key=lambda name: -reader.corpora[name]["outputs"] * reader.corpora[name]["words"]
            )
            shares = (
                {name: conditions[name] for name in largest[start::workers]} for start in range(workers)
            )
            jobs = ((results.path, folder, share) for share in shares)
            for charts in fan_out(_write_share, jobs, workers, "Writing the report"):
                site.charts |= charts
        site.write_assets()


def _write_share(database: Path, folder: Path, conditions: Conditions) -> dict[str, Spec]:
    with open_reader(Database(database)) as reader:
        site = Site(reader, folder, draws=False)
        _write_corpora(site, reader, conditions)
        return site.charts


def _write_corpora(site: Site, reader: Reader, conditions: Conditions) -> None:
    for corpus, earlier in conditions.items():
        site.write_page(pages.corpus_page(reader, corpus))
        outputs = reader.rows("outputs", corpus)
        for output in outputs if len(outputs) > 1 else []:
            site.write_page(pages.output_page(reader, output))
        site.write_examples(corpus, sorted({*earlier, *reader.conditions_of(corpus)}))


def write_exports(
    results: Database, folder: Path, corpus: str | None = None, system: str | None = None
) -> int:
    """Write every figure and table of one page, and return the number of files."""
    with open_reader(results) as reader:
        exports = all_exports(pages.page_named(reader, corpus, system), reader)
    write_files(folder, exports)
    return len(exports)
