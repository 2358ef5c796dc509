"""Pages as files: HTML, and the exports of their figures and tables."""

import json
import re
from base64 import b64encode
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from lingblame.hashes import hash_bytes
from lingblame.report import vega
from lingblame.report.addresses import EXPORTS, FIRST_PAGE, examples_script, resolved, slug
from lingblame.report.charts import Spec
from lingblame.report.document import Page
from lingblame.report.examples import pack_corpus
from lingblame.report.packing import COMPACT, packed
from lingblame.report.reader import Reader
from lingblame.report.tables import Layout, lay_out
from lingblame.wording import visible

_STATISTICS = re.compile(r"\([^()]*\d[^()]*\)")


class Site:
    """A report's folder. Its data are scripts, since a page opened from a file can fetch nothing else."""

    def __init__(self, reader: Reader, folder: Path, *, draws: bool) -> None:
        """If it `draws`, the first page's figures are written as SVG and PDF."""
        self._reader, self._folder, self._draws = reader, folder, draws
        self._charts: dict[str, Spec] = {}

    def write_page(self, page: Page) -> None:
        """A page saves its exports on a click. Those of the first are also written as files."""
        root, is_first = "../" * page.path.count("/"), page.path == FIRST_PAGE
        layouts = {table.name: lay_out(table, self._reader, root) for table in page.tables}
        exports: dict[str, Any] = _table_exports(layouts, page.stamp)
        if is_first:
            written = exports | figure_exports(page, drawn=self._draws)
            write_files(self._folder / EXPORTS, written)
            exports |= {
                name: b64encode(each).decode() for name, each in written.items() if isinstance(each, bytes)
            }
        blocks = template("blocks.html").module
        bodies = {table.name: blocks.table_body(table, layouts[table.name]) for table in page.tables}  # type: ignore[attr-defined]
        # A study has hundreds of inner pages, whose folded tables take far less room when packed.
        folded = {
            table.name: bodies.pop(table.name) for table in page.tables if table.folded and not is_first
        }
        figures = {
            figure.name: {
                "chart": self._shared(figure.chart),
                "width": figure.width,
                "rows": vega.data_of(figure),
            }
            for figure in page.figures
        }
        data = packed({"stamp": page.stamp, "figures": figures, "tables": folded, "exports": exports})
        html = template("index.html").render(page=page, root=root, bodies=bodies, data=data)
        write_files(self._folder, {page.path: html})

    def write_examples(self, corpus: str) -> None:
        script = f'Corpus.receive("{slug(corpus)}", "{packed(pack_corpus(self._reader, corpus))}");\n'
        write_files(self._folder, {examples_script(corpus): script})

    def write_assets(self) -> None:
        """Call it last, as the pages share their charts."""
        assets = files("lingblame.report").joinpath("templates", "assets").iterdir()
        charts = json.dumps({"frame": vega.FRAME, "specs": self._charts}, **COMPACT)
        write_files(
            self._folder / "site",
            {asset.name: asset.read_bytes() for asset in assets if not asset.name.startswith(".")}
            | {"vega.js": vega.browser_script(), "charts.js": f"const charts = {charts};\n".encode()},
        )

    def _shared(self, chart: Spec) -> str:
        key = hash_bytes(json.dumps(chart).encode())[:10]
        self._charts[key] = chart
        return key


def all_exports(page: Page, reader: Reader) -> dict[str, str | bytes]:
    layouts = {table.name: lay_out(table, reader) for table in page.tables}
    return _table_exports(layouts, page.stamp) | figure_exports(page, drawn=True)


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


def _table_exports(layouts: dict[str, Layout], stamp: str) -> dict[str, str | bytes]:
    return {
        f"{name}.{suffix}": text
        for name, layout in layouts.items()
        for suffix, text in (("csv", layout.csv), ("tex", f"% {stamp}\n{layout.latex}"))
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
