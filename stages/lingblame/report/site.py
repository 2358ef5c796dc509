"""The report as a folder of files that open without a server or a network."""

import base64
import gzip
import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from lingblame.report import pages, vega
from lingblame.report.addresses import EXPORTS, FIRST_PAGE, examples_script, resolved, slug
from lingblame.report.charts import Spec
from lingblame.report.document import Page
from lingblame.report.examples import corpus_examples
from lingblame.report.exports import figure_files, printed_figures, table_files
from lingblame.report.reader import Conditions, Reader, Row, open_reader
from lingblame.report.tables import formatted
from lingblame.store.database import Database
from lingblame.support.files import hash_bytes
from lingblame.support.wording import visible
from lingblame.support.workers import fan_out, worker_count

# Fewer would not repay the start of a process.
_OUTPUTS_A_WORKER = 40
_STATISTICS = re.compile(r"\([^()]*\d[^()]*\)")


class Site:
    """A report's folder. Its data are scripts, since a page opened from a file can fetch nothing else."""

    def __init__(self, reader: Reader, folder: Path, *, draws: bool) -> None:
        """If it `draws`, the first page's figures are written as SVG."""
        self._reader, self._folder, self._draws = reader, folder, draws
        self.charts: dict[str, Spec] = {}

    def write_page(self, page: Page) -> None:
        """A page saves its exports on a click. Those of the first are also written as files.

        A study has hundreds of inner pages, so all that lies below their findings is compressed.
        """
        root, is_first = "../" * page.path.count("/"), page.path == FIRST_PAGE
        tables = {table.name: formatted(table, self._reader, root) for table in page.tables}
        exports, figures = table_files(tables.values(), page), printed_figures(page)
        if is_first:
            for contents in (exports, *(figure_files(each, drawn=self._draws) for each in figures)):
                _write_files(self._folder / EXPORTS, contents)
        draw = template("blocks.html").module.Section  # type: ignore[attr-defined]
        sections = [draw(each, root, tables) for each in page.sections if each.content]
        plain = len(sections) if is_first else 1
        data = {
            "sections": "".join(sections[plain:]),
            "exports": exports,
            "figures": {each.figure.name: self._figure(each) for each in figures},
        }
        html = template("index.html").render(
            page=page, root=root, sections=sections[:plain], data=_compressed(data)
        )
        _write_files(self._folder, {page.path: html})

    def write_examples(self, corpus: str, conditions: Conditions) -> None:
        data = _compressed(corpus_examples(self._reader, corpus, conditions))
        script = f'Corpus.receive("{slug(corpus)}", "{data}");\n'
        _write_files(self._folder, {examples_script(corpus): script})

    def write_assets(self) -> None:
        """Call it last, as the pages share their charts."""
        assets = files("lingblame.report").joinpath("templates", "assets").iterdir()
        charts = _json({"frame": vega.FRAME, "specs": dict(sorted(self.charts.items()))})
        _write_files(
            self._folder / "site",
            {asset.name: asset.read_bytes() for asset in assets if not asset.name.startswith(".")}
            | {"vega.js": vega.browser_script(), "charts.js": f"const charts = {charts};\n".encode()},
        )

    def _figure(self, printed: vega.Printed) -> Row:
        figure = printed.figure
        key = hash_bytes(json.dumps(figure.chart).encode())[:10]
        self.charts[key] = figure.chart
        return {"chart": key, "width": figure.width, "rows": vega.data_of(figure), "print": printed.chart}


def write_site(results: Database, folder: Path, *, draw: bool = False) -> None:
    """Write `index.html`, and whatever it needs into `site/` beside it.

    Without `draw`, no figure is written as SVG, which saves starting Vega.
    """
    with open_reader(results) as reader:
        site = Site(reader, folder, draws=draw)
        if len(reader.corpora) != 1:
            site.write_page(pages.study_page(reader))
        most = min(len(reader.corpora), len(reader.rows("outputs")) // _OUTPUTS_A_WORKER)
        workers = min(most, worker_count()) if most > 1 else 1
        # Those behind the links of the first page.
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


def _write_share(database: Path, folder: Path, conditions: dict[str, Conditions]) -> dict[str, Spec]:
    with open_reader(Database(database)) as reader:
        site = Site(reader, folder, draws=False)
        _write_corpora(site, reader, conditions)
        return site.charts


def _write_corpora(site: Site, reader: Reader, conditions: dict[str, Conditions]) -> None:
    for corpus, earlier in conditions.items():
        site.write_page(pages.corpus_page(reader, corpus))
        outputs = reader.rows("outputs", corpus)
        for output in outputs if len(outputs) > 1 else []:
            site.write_page(pages.output_page(reader, output))
        site.write_examples(corpus, earlier | reader.conditions_of(corpus))


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


def _write_files(folder: Path, contents: Mapping[str, str | bytes]) -> None:
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def _compressed(data: object) -> str:
    """`decompressed` in corpus.js is the way back. Without the time in it, the bytes repeat."""
    return base64.b64encode(gzip.compress(_json(data).encode(), compresslevel=6, mtime=0)).decode()


def _with_quiet_brackets(text: str) -> Markup:
    return Markup(_STATISTICS.sub(r"<small>\g<0></small>", str(escape(text))))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lingblame.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "visible": visible,
        "resolved": resolved,
        "with_quiet_brackets": _with_quiet_brackets,
        "kind": lambda block: type(block).__name__,
    }
    return environment
