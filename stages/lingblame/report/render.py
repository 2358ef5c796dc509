"""Pages as files: HTML, and the exports of their figures and tables."""

import json
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from lingblame.report import vega
from lingblame.report.addresses import EXPORTS, FIRST_PAGE, examples_script, resolved, slug
from lingblame.report.charts import Spec
from lingblame.report.columnar import Pool, Text, joined
from lingblame.report.document import Figure, Page
from lingblame.report.examples import pack_corpus
from lingblame.report.packing import COMPACT, as_text, packed
from lingblame.report.reader import Reader
from lingblame.report.tables import Layout, lay_out
from lingblame.support.hashes import hash_bytes
from lingblame.support.wording import visible

_STATISTICS = re.compile(r"\([^()]*\d[^()]*\)")


class Site:
    """A report's folder. Its data are scripts, since a page opened from a file can fetch nothing else."""

    def __init__(self, reader: Reader, folder: Path, *, draws: bool) -> None:
        """If it `draws`, the first page's figures are written as SVG and PDF."""
        self._reader, self._folder, self._draws = reader, folder, draws
        self.charts: dict[str, Spec] = {}

    def write_page(self, page: Page) -> None:
        """A page saves its exports on a click. Those of the first are also written as files.

        A study has hundreds of inner pages, so all that lies below their findings is packed.
        """
        root, is_first = "../" * page.path.count("/"), page.path == FIRST_PAGE
        layouts = {table.name: lay_out(table, self._reader, root) for table in page.tables}
        pool, tables = Pool(), _table_exports(layouts, page.stamp)
        exports = {name: pool.text(text) for name, text in tables.items()}
        if is_first:
            figures = figure_exports(page, drawn=self._draws)
            write_files(
                self._folder / EXPORTS, {name: joined(text) for name, text in tables.items()} | figures
            )
            exports |= {name: [as_text(pdf)] for name, pdf in figures.items() if isinstance(pdf, bytes)}
        rows = {name: layout.html for name, layout in layouts.items()}
        shown = {name: joined(text) for name, text in rows.items()} if is_first else {}
        draw = template("blocks.html").module.Section  # type: ignore[attr-defined]
        sections = [draw(each, root, layouts, shown) for each in page.sections if each.content]
        plain = len(sections) if is_first else 1
        data: dict[str, Any] = {
            "stamp": page.stamp,
            "sections": "".join(sections[plain:]),
            "rows": {name: pool.text(text) for name, text in rows.items() if name not in shown},
            "exports": exports,
            "figures": {figure.name: self._figure(figure, pool) for figure in page.figures},
        }
        data["columns"] = pool.columns()
        html = template("index.html").render(
            page=page, root=root, sections=sections[:plain], data=packed(data)
        )
        write_files(self._folder, {page.path: html})

    def write_examples(self, corpus: str, conditions: list[str]) -> None:
        data = packed(pack_corpus(self._reader, corpus, conditions))
        script = f'Corpus.receive("{slug(corpus)}", "{data}");\n'
        write_files(self._folder, {examples_script(corpus): script})

    def write_assets(self) -> None:
        """Call it last, as the pages share their charts."""
        assets = files("lingblame.report").joinpath("templates", "assets").iterdir()
        charts = json.dumps({"frame": vega.FRAME, "specs": dict(sorted(self.charts.items()))}, **COMPACT)
        write_files(
            self._folder / "site",
            {asset.name: asset.read_bytes() for asset in assets if not asset.name.startswith(".")}
            | {"vega.js": vega.browser_script(), "charts.js": f"const charts = {charts};\n".encode()},
        )

    def _figure(self, figure: Figure, pool: Pool) -> dict[str, Any]:
        key = hash_bytes(json.dumps(figure.chart).encode())[:10]
        self.charts[key] = figure.chart
        rows = vega.data_of(figure)
        fields = dict.fromkeys(chain.from_iterable(rows))
        columns = {field: pool.number([row.get(field) for row in rows]) for field in fields}
        return {"chart": key, "width": figure.width, "columns": columns}


def all_exports(page: Page, reader: Reader) -> dict[str, str | bytes]:
    layouts = {table.name: lay_out(table, reader) for table in page.tables}
    tables = {name: joined(text) for name, text in _table_exports(layouts, page.stamp).items()}
    return tables | figure_exports(page, drawn=True)


def figure_exports(page: Page, *, drawn: bool) -> dict[str, str | bytes]:
    exports: dict[str, str | bytes] = {}
    for figure in page.figures:
        spec = vega.standalone(figure, page.stamp)
        exports[f"{figure.name}.vl.json"] = json.dumps(spec, **COMPACT)
        if drawn:
            exports[f"{figure.name}.svg"], exports[f"{figure.name}.pdf"] = vega.draw(spec)
    return exports


def write_files(folder: Path, contents: dict[str, Any]) -> None:
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


def _table_exports(layouts: dict[str, Layout], stamp: str) -> dict[str, Text]:
    return {
        f"{name}.{suffix}": text
        for name, layout in layouts.items()
        for suffix, text in (("csv", layout.csv), ("tex", [f"% {stamp}\n", *layout.latex]))
    }


def _with_quiet_brackets(text: str) -> Markup:
    return Markup(_STATISTICS.sub(r"<small>\g<0></small>", str(escape(text))))


def _compiled_templates() -> jinja2.BytecodeCache | None:
    """Compiling takes a tenth of a small report's time. Jinja keeps the code in a folder of this user's."""
    try:
        return jinja2.FileSystemBytecodeCache(pattern=f"lingblame-{version('lingblame')}-%s")
    except (OSError, RuntimeError):
        return None


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lingblame.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_compiled_templates(),
    )
    environment.filters |= {
        "visible": visible,
        "resolved": resolved,
        "with_quiet_brackets": _with_quiet_brackets,
        "kind": lambda block: type(block).__name__,
    }
    return environment
